#include "tile.cuh"
template __global__ void tile<32>(float*, long long);
