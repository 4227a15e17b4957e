// What a kernel's own headers gave it. The macros of the C library were expanded when it was cut
// out.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#ifdef __CUDACC_RTC__
using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
using int64_t = long long;
using uint64_t = unsigned long long;
using intptr_t = int64_t;
using uintptr_t = uint64_t;
using ssize_t = long;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;

#define __null 0
#define __extension__
#define __builtin_inff() __builtin_bit_cast(float, 0x7f800000)
#define __builtin_huge_valf() __builtin_inff()
#define __builtin_huge_val() double(__builtin_inff())
#define __builtin_nanf(tag) __builtin_bit_cast(float, 0x7fc00000)
#define __assert_fail(...) __trap()
#else
#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>
#endif

// Only the sizes of these bear on an offset.
using __hip_bfloat16 = __nv_bfloat16;
namespace c10 {
using Half = __half;
using BFloat16 = __nv_bfloat16;
}  // namespace c10
namespace at {
using namespace c10;
}

// What the host and an instrumented kernel exchange. Both sides compile this file, so a change to
// it needs a new bundle version.
namespace widthlint {

constexpr int kMostSlots = 512;
constexpr int kMostCounters = 8;
constexpr int kMostTables = 8;
constexpr int kMostParameters = 256;
constexpr unsigned long long kDataBlockBytes = 32 << 20;
constexpr unsigned long long kTableBlockBytes = 8 << 20;

// How far the repeated blocks of index tables reach.
constexpr unsigned long long kZerosBefore = 8ull << 30;
constexpr unsigned long long kZerosAfter = 16ull << 30;
constexpr unsigned long long kTableAfter = 1ull << 30;

enum class Content { Indices, Data, Addresses };

// How to fill one scalar or pointer among the kernel's arguments.
struct Slot {
  long long integer;  // Its value, or that of every entry of its table.
  int table;          // Which table a pointer gets, counted from 1; or 0.
  Content content;    // Of a buffer of integers that is no table.
};

// One result that the flagged expression may have.
struct Expectation {
  long long value;
  long long other;  // The other side of a comparison.
  unsigned long long address;
};

struct KernelSetup {
  unsigned grid[3];
  int isAlone;  // Whether one block is launched, and told that it is `block` of `grid`.
  unsigned block[3];
  unsigned thread[3];
  // An execution of the flagged expression counts only while the loop counters in `counterMask`
  // have these values, and only after `hitsToSkip` such executions.
  long long counters[kMostCounters];
  long long counterMask;
  long long hitsToSkip;
  Expectation intended;
  Expectation wrapped;
  long long cycles;  // The time limit.
  unsigned long long data;
  unsigned long long zeros;
  unsigned long long pointers;
  unsigned long long tables[kMostTables];
  unsigned long long record;
  Slot slots[kMostSlots];
};

struct Sighting {
  long long seen;
  long long value;
  unsigned long long address;
};

struct KernelRecord {
  Sighting intended;
  Sighting wrapped;
  Sighting other;  // The first result that was neither.
  long long timedOut;
};

struct PackedArguments {
  unsigned count;
  unsigned offsets[kMostParameters];
  alignas(128) char bytes[32 << 10];
};

}  // namespace widthlint

// The hooks that are inserted into a kernel. None changes a value. The whole grid is
// launched, but only the witness's block runs, and only the witness's thread is watched.
// With WIDTHLINT_UNWATCHED defined they do nothing, so that the kernel can be timed.
__constant__ widthlint::KernelSetup widthlint_setup;

#ifdef WIDTHLINT_UNWATCHED
#define WIDTHLINT_BOUNDS
#else
#define WIDTHLINT_BOUNDS __launch_bounds__(1024)
#endif

namespace widthlint {

// These two replace blockIdx and gridDim.
__device__ inline uint3 unlessAlone(uint3 real, const unsigned* told) {
#ifndef WIDTHLINT_UNWATCHED
  if (widthlint_setup.isAlone) return {told[0], told[1], told[2]};
#endif
  return real;
}
__device__ inline uint3 blockIndex() { return unlessAlone(blockIdx, widthlint_setup.block); }
__device__ inline uint3 gridSize() {
  return unlessAlone({gridDim.x, gridDim.y, gridDim.z}, widthlint_setup.grid);
}

struct Watch {
  long long deadline;
  long long hits;
  long long countersMatching;
  long long operands[2];
  long long elementBytes;
  int ranks[2];
  bool sawWrapped;
  bool sawOther;
};
__shared__ volatile Watch watch;

// After the wrapped offset, the kernel gets a little longer to show the intended one as well.
constexpr long long kGraceCycles = 1 << 21;

__device__ inline bool isAt(uint3 position, const unsigned* wanted) {
  return position.x == wanted[0] && position.y == wanted[1] && position.z == wanted[2];
}

__device__ inline volatile KernelRecord& record() {
  return *reinterpret_cast<KernelRecord*>(widthlint_setup.record);
}

__device__ inline bool enter() {
#ifndef WIDTHLINT_UNWATCHED
  if (!isAt(blockIndex(), widthlint_setup.block)) return false;
  if (threadIdx.x + threadIdx.y + threadIdx.z == 0) {
    watch.deadline = clock64() + widthlint_setup.cycles;
    watch.hits = 0;
    watch.elementBytes = 0;
    watch.countersMatching = 0;
    watch.sawWrapped = false;
    watch.sawOther = false;
  }
  __syncthreads();
#endif
  return true;
}

__device__ inline void stopIfLate() {
  if (clock64() <= watch.deadline) return;
  if (isAt(threadIdx, widthlint_setup.thread) && !watch.sawWrapped) record().timedOut = 1;
  asm volatile("exit;");
}

// A comparison of an int with an unsigned int is one of unsigned values.
__device__ inline long long operandAsCompared(int side) {
  constexpr int kUnsigned32 = 2 * sizeof(int) + 1;
  const int rank = watch.ranks[0] > watch.ranks[1] ? watch.ranks[0] : watch.ranks[1];
  return rank == kUnsigned32 ? static_cast<unsigned>(watch.operands[side]) : watch.operands[side];
}

__device__ inline bool sight(volatile Sighting& sighting, const Expectation& expected,
                             bool isComparison, unsigned long long address) {
  long long value = isComparison ? operandAsCompared(0) : watch.operands[0];
  if (isComparison) {
    const long long right = operandAsCompared(1);
    if (!(value == expected.value && right == expected.other) &&
        !(right == expected.value && value == expected.other))
      return false;
    value = expected.value;
  } else if (value != expected.value) {
    // Part of the offset may already be in the pointer, as after a repair that bumps it.
    if (watch.elementBytes == 0 ||
        address != widthlint_setup.data + expected.value * watch.elementBytes)
      return false;
    value = expected.value;
  }
  sighting.value = value;
  sighting.address = address;
  sighting.seen = 1;
  __threadfence_system();
  return true;
}

__device__ __noinline__ inline void judge(bool isComparison, unsigned long long address) {
  if (sight(record().intended, widthlint_setup.intended, isComparison, address)) {
    watch.deadline = 0;
    asm volatile("exit;");
  }
  if (watch.sawWrapped) return;
  if (sight(record().wrapped, widthlint_setup.wrapped, isComparison, address)) {
    watch.sawWrapped = true;
    watch.deadline = clock64() + kGraceCycles;
  } else if (!watch.sawOther) {
    watch.sawOther = true;
    record().other.value = watch.operands[0];
    record().other.address = address;
    record().other.seen = 1;
  }
}

__device__ inline void commit(bool isComparison, const volatile void* address) {
  if ((watch.countersMatching & widthlint_setup.counterMask) != widthlint_setup.counterMask) return;
  watch.hits = watch.hits + 1;
  if (watch.hits > widthlint_setup.hitsToSkip)
    judge(isComparison, reinterpret_cast<unsigned long long>(address));
}

template <typename T>
__device__ void noteOperand(int side, T value) {
  watch.operands[side] = static_cast<long long>(value);
  watch.ranks[side] = 2 * sizeof(+value) + (decltype(+value)(-1) > 0);
}

__device__ inline void noteCounter(int which, long long value) {
  const long long bit = 1ll << which;
  const long long others = watch.countersMatching & ~bit;
  watch.countersMatching = value == widthlint_setup.counters[which] ? others | bit : others;
}

template <typename T>
__device__ const volatile void* addressIn(T* pointer, int) {
  if constexpr (requires { sizeof(T); }) watch.elementBytes = sizeof(T);
  return pointer;
}
template <typename T>
__device__ const volatile void* addressIn(const T&, long) {
  return nullptr;
}

#if defined(__CUDA_ARCH__) && !defined(WIDTHLINT_UNWATCHED)
#define WIDTHLINT_IN_BLOCK(action) \
  if (!__builtin_is_constant_evaluated()) action
#else
#define WIDTHLINT_IN_BLOCK(action)
#endif
#define WIDTHLINT_IN_THREAD(action) \
  WIDTHLINT_IN_BLOCK(if (isAt(threadIdx, widthlint_setup.thread)) action)

// Around a loop's condition: the time limit.
template <typename T>
__host__ __device__ constexpr bool running(T&& condition) {
  WIDTHLINT_IN_BLOCK(stopIfLate());
  return static_cast<bool>(condition);
}

// After a loop's condition has held.
template <int which, typename T>
__host__ __device__ constexpr bool counter(const T& value) {
  if constexpr (requires { static_cast<long long>(value); }) {
    WIDTHLINT_IN_THREAD(noteCounter(which, static_cast<long long>(value)));
  }
  return true;
}

// Around the flagged index, or each side of the flagged comparison.
template <int side, typename T>
__host__ __device__ constexpr T operand(T value) {
  WIDTHLINT_IN_THREAD(noteOperand(side, value));
  return value;
}

// Around the whole of the flagged subscript, pointer addition or comparison.
template <typename T>
__host__ __device__ constexpr T&& element(T&& accessed) {
  WIDTHLINT_IN_THREAD(commit(false, addressIn(__builtin_addressof(accessed), 0)));
  return static_cast<T&&>(accessed);
}
template <typename T>
__host__ __device__ constexpr T pointer(T moved) {
  WIDTHLINT_IN_THREAD(commit(false, addressIn(moved, 0)));
  return moved;
}
__host__ __device__ constexpr bool test(bool outcome) {
  WIDTHLINT_IN_THREAD(commit(true, nullptr));
  return outcome;
}

}  // namespace widthlint

// Builds a kernel's arguments on the device, where their real types are known. One block runs it.
namespace widthlint {

// clang-format off
template <typename T> struct Bare { using Type = T; };
template <typename T> struct Bare<const T> : Bare<T> {};
template <typename T> struct Bare<volatile T> : Bare<T> {};
template <typename T> struct Bare<const volatile T> : Bare<T> {};
template <typename T> struct Bare<T&> : Bare<T> {};
template <typename T> struct Bare<T* __restrict__> { using Type = T*; };

enum class Kind { Other, Integer, Real, Pointer };
template <typename T> constexpr Kind kKindOf = __is_enum(T) ? Kind::Integer : Kind::Other;
template <typename T> constexpr Kind kKindOf<T*> = Kind::Pointer;
template <> constexpr Kind kKindOf<float> = Kind::Real;
template <> constexpr Kind kKindOf<double> = Kind::Real;
template <> constexpr Kind kKindOf<bool> = Kind::Integer;
template <> constexpr Kind kKindOf<char> = Kind::Integer;
template <> constexpr Kind kKindOf<signed char> = Kind::Integer;
template <> constexpr Kind kKindOf<unsigned char> = Kind::Integer;
template <> constexpr Kind kKindOf<short> = Kind::Integer;
template <> constexpr Kind kKindOf<unsigned short> = Kind::Integer;
template <> constexpr Kind kKindOf<int> = Kind::Integer;
template <> constexpr Kind kKindOf<unsigned> = Kind::Integer;
template <> constexpr Kind kKindOf<long> = Kind::Integer;
template <> constexpr Kind kKindOf<unsigned long> = Kind::Integer;
template <> constexpr Kind kKindOf<long long> = Kind::Integer;
template <> constexpr Kind kKindOf<unsigned long long> = Kind::Integer;

template <typename T> constexpr bool kIsAddressSized = kKindOf<T> == Kind::Integer && sizeof(T) == 8;
template <> constexpr bool kIsAddressSized<void> = false;

template <int n, typename First, typename... Rest> struct Nth : Nth<n - 1, Rest...> {};
template <typename First, typename... Rest> struct Nth<0, First, Rest...> : Bare<First> {};

template <typename Function, int n> struct ParameterOf;
template <typename Result, typename... All, int n> struct ParameterOf<Result(All...), n> : Nth<n, All...> {};
template <typename Function, int n> using Parameter = typename ParameterOf<Function, n>::Type;
// clang-format on

// Stands for a template argument that is called, where the code gives no example of one.
struct Identity {
  template <typename First, typename... Rest>
  __device__ First operator()(First first, Rest...) const {
    return first;
  }
};

template <typename T>
__device__ void fillBlock(unsigned long long address, unsigned long long bytes, T value) {
  for (auto i = threadIdx.x; i < bytes / sizeof(T); i += blockDim.x)
    reinterpret_cast<T*>(address)[i] = value;
}

// A table that the witness reads holds its value throughout. Other integer buffers hold zeros,
// which are valid indices, and pointer tables lead to the data.
template <typename T>
__device__ unsigned long long bufferFor(T*, const Slot& slot) {
  using Pointee = typename Bare<T>::Type;
  if (kKindOf<Pointee> == Kind::Pointer ||
      (kIsAddressSized<Pointee> && slot.content == Content::Addresses)) {
    fillBlock(widthlint_setup.pointers, kTableBlockBytes, widthlint_setup.data);
    return widthlint_setup.pointers;
  }
  if constexpr (kKindOf<Pointee> == Kind::Integer) {
    if (slot.table != 0) {
      const unsigned long long table = widthlint_setup.tables[slot.table - 1];
      fillBlock(table, kTableBlockBytes, static_cast<Pointee>(slot.integer));
      return table;
    }
    if (slot.content != Content::Data && sizeof(Pointee) >= sizeof(int))
      return widthlint_setup.zeros;
  }
  return widthlint_setup.data;
}

template <typename Field>
__device__ void set(Field& field, int slotNumber) {
  using T = typename Bare<Field>::Type;
  const Slot& slot = widthlint_setup.slots[slotNumber];
  T& target = *(T*)__builtin_addressof(field);
  if constexpr (kKindOf<T> == Kind::Integer) target = static_cast<T>(slot.integer);
  if constexpr (kKindOf<T> == Kind::Real) target = 1;
  if constexpr (kKindOf<T> == Kind::Pointer) target = (T)bufferFor(T(), slot);
}

template <typename Field, decltype(sizeof 0) count>
__device__ void set(Field (&fields)[count], int slotNumber) {
  for (Field& field : fields) set(field, slotNumber);
}

template <typename Kernel>
struct Packer;

// `packed` starts as zeros. Every thread writes the same values to it.
template <typename... Parameters>
struct Packer<void(Parameters...)> {
  __device__ explicit Packer(PackedArguments* arguments) : packed(arguments) {
    const unsigned sizes[] = {0, sizeof(Parameters)...};
    const unsigned alignments[] = {1, alignof(Parameters)...};
    packed->count = sizeof...(Parameters);
    unsigned offset = 0;
    for (unsigned i = 1; i <= sizeof...(Parameters); ++i) {
      offset = (offset + sizes[i - 1] + alignments[i] - 1) / alignments[i] * alignments[i];
      packed->offsets[i - 1] = offset;
    }
  }

  template <int n>
  __device__ auto& get() {
    using Type = typename Nth<n, Parameters...>::Type;
    return *reinterpret_cast<Type*>(packed->bytes + packed->offsets[n]);
  }

  PackedArguments* packed;
};

// Every 16 bits of the data are a half in [0.5, 1), which is also finite in any wider real type.
extern "C" __global__ void widthlint_seed(unsigned long long address, unsigned long long seed) {
  const unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned long long bits = (i + seed * 0x632be59bd9b4e019ull) * 0x9e3779b97f4a7c15ull;
  reinterpret_cast<unsigned long long*>(address)[i] =
      ((bits ^ bits >> 29) & 0x03ff03ff03ff03ffull) | 0x3800380038003800ull;
}

}  // namespace widthlint


// planes.cu:1
static __global__ void  WIDTHLINT_BOUNDS copy_planes(float* x, int area) { if (!widthlint::enter()) return;
  int first = widthlint::blockIndex().x * area;
  widthlint::element(x[widthlint::operand<0>(first)]) = 0;
}

extern "C" __global__ void widthlint_pack(widthlint::PackedArguments* packed) {
  using widthlint::set;
  widthlint::Packer<decltype(copy_planes)> arguments(packed);
  set(arguments.get<0>(), 0);
  set(arguments.get<1>(), 1);
}
