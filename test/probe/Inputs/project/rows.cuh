#pragma once
#include <cstdint>
#include <string>

#define EACH_COLUMN(c, n) for (int64_t c = threadIdx.x; c < (n); c += blockDim.x)

namespace demo {

enum class Mode { Copy, Negate };

template <typename T>
class Rows {
 public:
  Rows(T* base, int pitch) : base_(base), pitch_(pitch) {}
  std::string describe() const { return std::to_string(pitch_); }
  __device__ T* operator[](int row) const { return base_ + row * pitch_; }

 private:
  T* base_;
  int pitch_;
};

inline __device__ float unused(float value) { return value; }

}  // namespace demo
