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
