#include "absent/profiler.h"
#include "rows.cuh"

namespace demo {
namespace {

template <typename T, Mode kMode>
__global__ void scale(Rows<T> rows, const int* order, int columns) {
  absent::count_block();
  T* row = rows[order[blockIdx.x]];
  EACH_COLUMN(c, columns) row[c] = kMode == Mode::Negate ? -row[c] : row[c];
}

}  // namespace

void run_scale(float* data, const int* order, int count, int columns) {
  if (count > 0) scale<float, Mode::Negate><<<count, 32>>>({data, columns}, order, columns);
}

}  // namespace demo
