#include "tile.cuh"
template __global__ void tile<16>(float*, long long);
