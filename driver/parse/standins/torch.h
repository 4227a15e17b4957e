// PyTorch's tensors, as far as they give sizes, strides and pointers.
#pragma once
#include "cuda_floats.h"
#include "libcudacxx.h"
#include <cfloat>
#include <iostream>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace c10 {

__WL_SCALAR(Half, unsigned short)
__WL_SCALAR(BFloat16, unsigned short)
__WL_SCALAR(Float8_e4m3fn, unsigned char)
__WL_SCALAR(Float8_e4m3fnuz, unsigned char)
__WL_SCALAR(Float8_e5m2, unsigned char)
template <class T>
struct complex {
  T real_, imag_;
  complex() = default;
  complex(T real, T imag = 0);
  __WL_OPERATOR(complex, +) __WL_OPERATOR(complex, -) __WL_OPERATOR(complex, *)
  T real() const, imag() const;
};

#define __WL_TYPES(each)                                                                         \
  each(Byte, uint8_t) each(Char, int8_t) each(Short, int16_t) each(Int, int) each(Long, int64_t) \
  each(Half, ::c10::Half) each(Float, float) each(Double, double) each(Bool, bool)               \
  each(BFloat16, ::c10::BFloat16) each(Float8_e4m3fn, ::c10::Float8_e4m3fn)                      \
  each(Float8_e4m3fnuz, ::c10::Float8_e4m3fnuz) each(Float8_e5m2, ::c10::Float8_e5m2)            \
  each(ComplexFloat, complex<float>) each(ComplexDouble, complex<double>)                        \
  each(UInt16, uint16_t) each(UInt32, uint32_t) each(UInt64, uint64_t)
#define __WL_ENUMERATOR(name, T) name,
enum class ScalarType : int8_t { __WL_TYPES(__WL_ENUMERATOR) Undefined };
template <ScalarType>
struct __wl_scalar;
#define __WL_TYPE(name, T)                         \
  constexpr ScalarType k##name = ScalarType::name; \
  template <>                                      \
  struct __wl_scalar<k##name> { using type = T; };
__WL_TYPES(__WL_TYPE)
constexpr ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong,
                     kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble;
size_t elementSize(ScalarType);
const char* toString(ScalarType);

using std::nullopt;
using std::optional;

template <class T>
struct ArrayRef {
  ArrayRef();
  ArrayRef(const T& only);
  ArrayRef(const T* data, size_t size);
  ArrayRef(std::initializer_list<T>);
  ArrayRef(const std::vector<T>&);
  const T *data() const, *begin() const, *end() const;
  const T &front() const, &back() const, &at(size_t) const, &operator[](size_t) const;
  size_t size() const;
  bool empty() const, equals(ArrayRef) const;
  ArrayRef slice(size_t, size_t = 0) const;
  std::vector<T> vec() const;
  friend bool operator==(ArrayRef, ArrayRef);
};
using IntArrayRef = ArrayRef<int64_t>;

enum class DeviceType { CPU, CUDA };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
using DeviceIndex = int8_t;

// Devices, types and options convert into each other.
struct TensorOptions {
  TensorOptions();
  TensorOptions(ScalarType);
  TensorOptions(DeviceType, int index = -1);
  operator ScalarType() const;
  bool is_cuda() const, is_cpu() const;
  DeviceIndex index() const;
  DeviceType type() const;
  ScalarType scalarType() const, toScalarType() const;
  size_t itemsize() const;
  template <class... T> TensorOptions dtype(T...) const;
  template <class... T> TensorOptions device(T...) const;
  template <class... T> TensorOptions layout(T...) const;
  template <class... T> TensorOptions memory_format(T...) const;
  TensorOptions requires_grad(bool) const, pinned_memory(bool) const;
  bool operator==(const TensorOptions&) const, operator==(ScalarType) const;
};
using Device = TensorOptions;
TensorOptions dtype(TensorOptions), device(TensorOptions);

struct DeviceGuard {
  template <class... T>
  DeviceGuard(const T&...);
};

namespace cuda {
struct CUDAStream {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  void synchronize() const;
};
CUDAStream getCurrentCUDAStream(int device = -1), getDefaultCUDAStream(int device = -1);
DeviceIndex current_device(), device_count();
using CUDAGuard = DeviceGuard;
using OptionalCUDAGuard = DeviceGuard;
}  // namespace cuda

namespace hip {
cuda::CUDAStream getCurrentHIPStream(int device = -1), getCurrentHIPStreamMasqueradingAsCUDA();
using OptionalHIPGuardMasqueradingAsCUDA = DeviceGuard;
}  // namespace hip

}  // namespace c10

namespace at {

using namespace c10;

template <class T>
struct DefaultPtrTraits {};
template <class T>
struct RestrictPtrTraits {};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
struct TensorAccessor {
  T* data_;
  const Index *sizes_, *strides_;
  T* data() const { return data_; }
  Index size(Index dimension) const, stride(Index dimension) const;
  TensorAccessor<T, N - 1, Traits, Index> operator[](Index index) const;
};
template <class T, template <class> class Traits, class Index>
struct TensorAccessor<T, 1, Traits, Index> {
  T* data_;
  T* data() const { return data_; }
  Index size(Index dimension) const, stride(Index dimension) const;
  T& operator[](Index index) const;
};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
using GenericPackedTensorAccessor = TensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
using PackedTensorAccessor = TensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = TensorAccessor<T, N, Traits, int32_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = TensorAccessor<T, N, Traits, int64_t>;

// Takes a braced shape or anything else.
#define __WL_OPERATION(name, ...)                                         \
  template <class... T> Tensor name(const T&...) __VA_ARGS__;             \
  template <class... T> Tensor name(IntArrayRef size, const T&...) __VA_ARGS__;
#define __WL_METHOD(name) __WL_OPERATION(name, const)

struct Tensor {
  Tensor();
  int64_t size(int64_t dimension) const, stride(int64_t dimension) const;
  int64_t numel() const, dim() const, ndimension() const, storage_offset() const;
  int64_t element_size() const, get_device() const;
  size_t nbytes() const, itemsize() const;
  IntArrayRef sizes() const, strides() const;
  template <class T = void> T* data_ptr() const;
  template <class T = void> T* mutable_data_ptr() const;
  template <class T = void> const T* const_data_ptr() const;
  template <class T = void> T* data() const;
  template <class T> T item() const;
  template <class T, size_t N>
  TensorAccessor<T, N> accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
  TensorAccessor<T, N, Traits, Index> packed_accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<T, N, Traits> packed_accessor32() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<T, N, Traits> packed_accessor64() const;

  ScalarType scalar_type() const;
  TensorOptions options() const, dtype() const, type() const, device() const;
  bool defined() const, is_cuda() const, is_cpu() const, is_floating_point() const,
      is_complex() const, is_sparse() const, is_pinned() const, requires_grad() const,
      is_non_overlapping_and_dense() const, is_same_size(const Tensor&) const;
  template <class... T> bool is_contiguous(T...) const;
  template <class T> Tensor operator[](const T&) const;
  __WL_METHOD(contiguous) __WL_METHOD(clone) __WL_METHOD(detach) __WL_METHOD(to) __WL_METHOD(cpu)
  __WL_METHOD(cuda) __WL_METHOD(view) __WL_METHOD(view_as) __WL_METHOD(reshape) __WL_METHOD(flatten)
  __WL_METHOD(permute) __WL_METHOD(transpose) __WL_METHOD(t) __WL_METHOD(squeeze)
  __WL_METHOD(unsqueeze) __WL_METHOD(expand) __WL_METHOD(narrow) __WL_METHOD(slice)
  __WL_METHOD(select) __WL_METHOD(zero_) __WL_METHOD(fill_) __WL_METHOD(copy_) __WL_METHOD(resize_)
  __WL_METHOD(new_empty) __WL_METHOD(new_zeros) __WL_METHOD(sum) __WL_METHOD(max) __WL_METHOD(min)
  __WL_METHOD(cumsum) __WL_METHOD(toType) __WL_METHOD(add_) __WL_METHOD(mul_)
  __WL_METHOD(div_) __WL_METHOD(as_strided) __WL_METHOD(index_select) __WL_METHOD(reshape_as)
  __WL_METHOD(repeat) __WL_METHOD(mean) __WL_METHOD(abs) __WL_METHOD(new_ones) __WL_METHOD(new_full)
};
using TensorBase = Tensor;
using TensorList = ArrayRef<Tensor>;

__WL_OPERATION(empty) __WL_OPERATION(zeros) __WL_OPERATION(ones) __WL_OPERATION(full)
__WL_OPERATION(from_blob) __WL_OPERATION(empty_like) __WL_OPERATION(zeros_like) __WL_OPERATION(ones_like)
__WL_OPERATION(cumsum) __WL_OPERATION(sum) __WL_OPERATION(full_like) __WL_OPERATION(rand_like) __WL_OPERATION(randn_like)
Device device_of(const Tensor&);
inline int64_t numel(const Tensor& tensor) { return tensor.numel(); }
enum Layout { kStrided };

template <class T>
using opmath_type = std::conditional_t<(sizeof(T) < 4 && !__is_integral(T)), float, T>;
// Integers are summed in 64 bits, and on the CPU so is `float`.
template <class T, bool IsCuda = true>
using acc_type =
    std::conditional_t<__is_integral(T) && !__is_same(T, bool), int64_t,
                       std::conditional_t<!IsCuda && __is_same(T, float), double, opmath_type<T>>>;

template <class T>
constexpr T ceil_div(T a, T b) { return (a + b - 1) / b; }
template <class T>
constexpr T round_up(T a, T b) { return ceil_div(a, b) * b; }

namespace cuda {
using namespace c10::cuda;
cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(int device);
int warp_size();
template <class T>
constexpr T ATenCeilDiv(T a, T b) { return (a + b - 1) / b; }

namespace detail {
inline bool canUse32BitIndexMath(const Tensor& tensor, int64_t most = INT32_MAX) {
  return tensor.numel() < most;
}
constexpr int CUDA_NUM_THREADS = 1024;
inline int GET_BLOCKS(int64_t count, int64_t threads = CUDA_NUM_THREADS) {
  if (count <= 0 || (count - 1) / threads >= INT32_MAX) abort();
  return (count - 1) / threads + 1;
}
}  // namespace detail
}  // namespace cuda

namespace native {
using cuda::detail::canUse32BitIndexMath;
}

}  // namespace at

namespace torch {
using namespace at;
using Dtype = ScalarType;
}  // namespace torch

using at::device_of;

#define gpuAtomicAdd atomicAdd
#define gpuAtomicAddNoReturn atomicAdd
#include "torch_macros.h"
