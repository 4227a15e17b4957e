static __global__ void copy_planes(float* x, int area) {
  int first = blockIdx.x * area;
  x[first] = 0;
}
void launch_planes(float* x, int planes, int area) { copy_planes<<<planes, 1>>>(x, area); }
