#include "shared.cuh"
__global__ void pick(float* out, const float* in, int cols) { *out = at(in, blockIdx.x, cols); }
