#pragma once

// What the host and a generated probe exchange. Both sides compile this file.
namespace widthlint {

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

enum class Variant : i64 {
  Written,   // The original types. The compiler may assume that signed values never overflow.
  Wrapping,  // The original types, with every step wrapping as the hardware's does.
  Wide,      // Every step in 64 bits.
};

// In device memory, the chain's inputs follow each trial.
struct Trial {
  Variant variant;
  u64 base;   // The buffer's address.
  u64 armed;  // Whether to load the element and store its complement, or only find its address.
};

struct Outcome {
  i64 value;
  i64 context;
  u64 address;
  u64 loaded;  // Up to the element's first eight bytes.
  u64 guardsHold;
};

#ifdef __CUDACC__
template <int bits, bool isSigned>
__device__ __forceinline__ i64 fit(u64 value) {
  return isSigned ? i64(value << (64 - bits)) >> (64 - bits) : value << (64 - bits) >> (64 - bits);
}
#endif

}  // namespace widthlint
