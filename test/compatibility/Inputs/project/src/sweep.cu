#include <absent/library.h>

void sweep(float* x, size_t count) {
  for (unsigned tile = 0; tile < count; tile += 256) x[tile] = absent::next(x[absent::pick()]);
}
