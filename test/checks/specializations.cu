// RUN: expect-findings --level=medium %s
// A template that leaves its members to its specializations still has constants, and not sizes.
template <int I, int J, int kLayout>
struct Tile {};
template <int I, int J>
struct Tile<I, J, 0> {
  static constexpr int ne = I * J / 32;
  float x[ne];
  int rows;
};
template <int I, int J>
struct Tile<I, J, 1> {
  static constexpr int ne = I * J / 16;
  float x[ne];
  int rows;
};

template <int I, int J, int kLayout>
__device__ void load(Tile<I, J, kLayout>& t, const float* from) {
  for (int l = 0; l < t.ne; l += 2) t.x[l] = from[l];
}

template <int I, int J, int kLayout>
__global__ void clear(Tile<I, J, kLayout> t, float* out, int cols) {
  if (blockIdx.x < t.rows) out[blockIdx.x * cols] = 0;  // finds: narrow-offset medium
}
