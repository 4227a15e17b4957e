#include "guarded.cuh"
void launch_clear(float* out, int cols) {
  if (cols > 0 && cols <= 4096) clear_heads<<<64, 1>>>(out, cols);
}
