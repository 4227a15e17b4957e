void run_scale(float* x, int rows, int cols);
void run_fill(float* x, int count);
extern "C" void resize(float* data, int count);

void prepare(float* x, long long rows, long long cols) {
  long long elements = rows * cols;
  run_fill(x, elements);
  resize(x, 4);
}
auto* bound = &run_scale;
