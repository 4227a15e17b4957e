#include <cstdint>

struct Narrow {
  int32_t rows, columns;
  float* data;
};
struct Wide {
  int64_t rows, columns;
  float* data;
};

__global__ void clear(Wide view) { view.data[0] = 0; }

void run_clear(Narrow view) {
  void* arguments[] = {&view};
  cudaLaunchKernel((void*)clear, 1, 1, arguments, 0, nullptr);
}
