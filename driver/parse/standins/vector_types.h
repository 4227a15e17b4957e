#pragma once

#define __WL_VECTORS(name, T)                                                                    \
  typedef struct name##1 { T x; } name##1;                                                       \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } name##2;                           \
  typedef struct name##3 { T x, y, z; } name##3;                                                 \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; } name##4; \
  static inline name##1 make_##name##1(T x) { return (name##1){x}; }                             \
  static inline name##2 make_##name##2(T x, T y) { return (name##2){x, y}; }                     \
  static inline name##3 make_##name##3(T x, T y, T z) { return (name##3){x, y, z}; }             \
  static inline name##4 make_##name##4(T x, T y, T z, T w) { return (name##4){x, y, z, w}; }
__WL_VECTORS(char, signed char)
__WL_VECTORS(uchar, unsigned char)
__WL_VECTORS(short, short)
__WL_VECTORS(ushort, unsigned short)
__WL_VECTORS(int, int)
__WL_VECTORS(uint, unsigned)
__WL_VECTORS(long, long)
__WL_VECTORS(ulong, unsigned long)
__WL_VECTORS(longlong, long long)
__WL_VECTORS(ulonglong, unsigned long long)
__WL_VECTORS(float, float)
__WL_VECTORS(double, double)

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 other) : x(other.x), y(other.y), z(other.z) {}
  constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
