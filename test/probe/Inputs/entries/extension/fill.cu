#include <torch/extension.h>

__global__ void fill(float* x, int cols) { x[blockIdx.x * cols + threadIdx.x] = 1; }

void fill_rows(at::Tensor x) { fill<<<x.size(0), 32>>>(x.data_ptr<float>(), x.size(1)); }

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("fill", &fill_rows); }
