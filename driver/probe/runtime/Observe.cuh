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

// Overloads stand in for `requires`, since NVRTC 11 has no C++20.
template <typename T, unsigned bytes = sizeof(T)>
__device__ void noteElement(T*, int) {
  watch.elementBytes = bytes;
}
__device__ inline void noteElement(const volatile void*, long) {}

template <typename T>
__device__ auto noteNumber(int which, const T& value, int)
    -> decltype(void(static_cast<long long>(value))) {
  noteCounter(which, static_cast<long long>(value));
}
template <typename T>
__device__ void noteNumber(int, const T&, long) {}

template <typename T>
__device__ const volatile void* addressIn(T* pointer, int) {
  noteElement(pointer, 0);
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
  WIDTHLINT_IN_THREAD(noteNumber(which, value, 0));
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
