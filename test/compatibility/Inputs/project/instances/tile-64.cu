#include "tile.cuh"
template __global__ void tile<64>(float*, long long);
