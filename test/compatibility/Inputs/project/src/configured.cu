#include <pitch.cuh>

struct Matrix {
  long long elements() const;
  long long total() const;
};
void REQUIRE(bool condition);
int clamp_tile(int size);
void split_lane(unsigned position, int& warp, int& lane);
void pool_reserve(int pool, size_t bytes);
template <typename Kernel, typename... Arguments>
void enqueue(Kernel kernel, dim3 grid, dim3 block, int shared, void* stream, Arguments...);

#if WITH_PLANES
void by_define(float* x, int plane, int area) { x[plane * area] = 0; }
#endif
void by_include(float* x, Pitch row, Pitch pitch) { x[row * pitch] = 0; }
void by_buffer(double4* x, int row, int cols) { x[row * cols].x = 0; }
void by_outer_axes(float* x, int clips, int views) { x[clips * views] = 0; }
void by_typical(float* x, int lanes, int taps_x) { x[lanes * taps_x] = 0; }
void by_assumed(float* x, int experts, int slots_each) { x[experts * slots_each] = 0; }
void by_ensures(float* x, int row, int cols) {
  REQUIRE(row < 4096 && cols < 4096);
  x[row * cols] = 0;
}
void by_returns(float* x, int row, int cols) { x[clamp_tile(row) * clamp_tile(cols)] = 0; }
void by_assigns(float* x, unsigned position) {
  int warp, lane;
  split_lane(position, warp, lane);
  x[warp * lane] = 0;
}
void by_size(float* x, const Matrix& matrix) {
  int all = matrix.elements();
  for (int i = 0; i < all; ++i) x[i] = 0;
}
void by_dimension(float* x, const Matrix& matrix) {
  int rows = matrix.total();
  for (int row = 0; row < rows; ++row) x[row] = 0;
}
void by_allocates(int rows, int cols) { pool_reserve(0, rows * cols); }
static __global__ void few(float* x, int cols) { x[blockIdx.x * cols] = 0; }
void by_launches(float* x) { enqueue(few, 16, 1, 0, nullptr, x, 16); }
static __global__ void idle() {}
void by_checks(int work) {
  int resident = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, idle, 1024, 0);
  idle<<<min(work / resident, 16), 1>>>();
}
