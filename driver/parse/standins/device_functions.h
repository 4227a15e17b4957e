// Built-in variables, and the device functions that take or give integers.
#pragma once

#if defined(__CUDA__) || defined(__HIP__)
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
#ifdef __HIP__
// A wavefront has 32 lanes on RDNA and 64 on CDNA.
__attribute__((annotate("widthlint.either", 32, 64))) constexpr int warpSize = 64;
#else
constexpr int warpSize = 32;
#endif

#define __WL_MIN_MAX(R, A, B) \
  R min(A, B);                \
  R max(A, B);
#define __WL_MIXED_MIN_MAX(S)                      \
  __WL_MIN_MAX(S, S, S)                            \
  __WL_MIN_MAX(unsigned S, unsigned S, unsigned S) \
  __WL_MIN_MAX(unsigned S, S, unsigned S)          \
  __WL_MIN_MAX(unsigned S, unsigned S, S)
__WL_MIXED_MIN_MAX(int)
__WL_MIXED_MIN_MAX(long)
__WL_MIXED_MIN_MAX(long long)
__WL_MIN_MAX(float, float, float)
__WL_MIN_MAX(double, double, double)
__WL_MIN_MAX(double, float, double)
__WL_MIN_MAX(double, double, float)
unsigned umin(unsigned, unsigned), umax(unsigned, unsigned);
long long llmin(long long, long long), llmax(long long, long long);
unsigned long long ullmin(unsigned long long, unsigned long long),
    ullmax(unsigned long long, unsigned long long);

#ifdef __HIP__
void __syncthreads();
#endif
void __syncwarp(unsigned mask = ~0U), __nanosleep(unsigned);
void __threadfence(), __threadfence_block(), __threadfence_system();
[[noreturn]] void __trap();
int __syncthreads_count(int), __syncthreads_and(int), __syncthreads_or(int);
int __all_sync(unsigned, int), __any_sync(unsigned, int), __all(int), __any(int);
unsigned __ballot_sync(unsigned, int), __activemask(), __lane_id();
unsigned long long __ballot(int);
long long clock64();

int __popc(unsigned), __popcll(unsigned long long), __clz(int), __clzll(long long), __ffs(int),
    __ffsll(long long), __mulhi(int, int);
unsigned __brev(unsigned), __umulhi(unsigned, unsigned), __byte_perm(unsigned, unsigned, unsigned);
unsigned long long __umul64hi(unsigned long long, unsigned long long);
int __mul24(int, int);
unsigned __umul24(unsigned, unsigned);
size_t __cvta_generic_to_shared(const void*), __cvta_generic_to_global(const void*);
int __float_as_int(float), __float2int_rn(float), __float2int_rz(float), __float2int_rd(float),
    __float2int_ru(float), __dp4a(int, int, int);
unsigned __dp4a(unsigned, unsigned, unsigned);
unsigned __float_as_uint(float);
float __int_as_float(int), __uint_as_float(unsigned), __fdividef(float, float), __saturatef(float),
    rsqrtf(float), normcdff(float), erfinvf(float), sinpif(float), cospif(float);
double rsqrt(double), normcdf(double), erfinv(double), sinpi(double), cospi(double),
    __longlong_as_double(long long);
long long __double_as_longlong(double);

template <class T>
struct __wl_same {
  using type = T;
};

#define __WL_LOAD(name) \
  template <class T>    \
  T name(const T* address) { return *address; }
__WL_LOAD(__ldg) __WL_LOAD(__ldca) __WL_LOAD(__ldcg) __WL_LOAD(__ldcs) __WL_LOAD(__ldcv)
__WL_LOAD(__ldlu)

#define __WL_STORE(name) \
  template <class T>     \
  void name(T* address, typename __wl_same<T>::type value) { *address = value; }
__WL_STORE(__stcg) __WL_STORE(__stcs) __WL_STORE(__stwb) __WL_STORE(__stwt)

#define __WL_SHUFFLE(name)                        \
  template <class T>                              \
  T name(T value, int lane, int width = warpSize); \
  template <class T>                              \
  T name##_sync(unsigned long long mask, T value, int lane, int width = warpSize);
__WL_SHUFFLE(__shfl) __WL_SHUFFLE(__shfl_up) __WL_SHUFFLE(__shfl_down) __WL_SHUFFLE(__shfl_xor)

// Templates, so that a project's own overloads win.
#define __WL_ATOMIC_SCOPE(name) \
  template <class T, class... Values> \
  T name(T* address, Values... values);
#define __WL_ATOMIC(name) \
  __WL_ATOMIC_SCOPE(name) __WL_ATOMIC_SCOPE(name##_block) __WL_ATOMIC_SCOPE(name##_system)
__WL_ATOMIC(atomicAdd) __WL_ATOMIC(atomicSub) __WL_ATOMIC(atomicExch) __WL_ATOMIC(atomicMin)
__WL_ATOMIC(atomicMax) __WL_ATOMIC(atomicInc) __WL_ATOMIC(atomicDec) __WL_ATOMIC(atomicCAS)
__WL_ATOMIC(atomicAnd) __WL_ATOMIC(atomicOr) __WL_ATOMIC(atomicXor)
#endif
