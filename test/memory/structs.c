// RUN: expect-findings --level=medium %s
// C's structs hold what their initializers give them.
struct View {
  int rows, offset;
};

void designated(float* x, int row, int cols) {
  struct View view = {.offset = row * cols};  // finds: narrow-offset medium
  x[view.offset] = 0;
}

void constants(float* x) {
  struct View view = {10, 10};
  x[view.rows * view.offset] = 0;
}
