__device__ inline float at(const float* in, int row, int cols) { return in[row * cols]; }
