template <int Tile>
__global__ void tile(float* x, long long cols) {
  x[blockIdx.x * cols + Tile] = 0;
}
