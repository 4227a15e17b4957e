#include "shared.cuh"
__global__ void gather(float* out, const float* in, int cols) { *out = at(in, blockIdx.x, cols); }
