// One finding, with two terms that can wrap.
__global__ void clear(float* images, int height, int width) {
  float* row = images;
  row += blockIdx.z * height * width;
  row += blockIdx.y * width;
  row[blockIdx.x] = 0;
}

void run_clear(float* images, int batch, int height, int width) {
  clear<<<dim3(width, height, batch), 1>>>(images, height, width);
}
