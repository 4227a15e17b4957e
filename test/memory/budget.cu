// RUN: expect-findings --level=medium %s
// A long function uses its budget in three calls. Later callers still get its guard and its writes.
#include <cstdint>
#include <cstdlib>

#define TEN(code) code code code code code code code code code code
#define LONG_WORK(t) TEN(TEN(TEN(t = t * 1.5f + t * 0.5f + t;)))

static void validate(int rows, int cols, float t) {
  LONG_WORK(t)
  if (int64_t(rows) * cols > INT32_MAX) abort();
}

static void measure(int* size, int rows, float t) {
  LONG_WORK(t)
  *size = rows;
}

#define GUARDED(name)                \
  float* name(int rows, int cols) {  \
    validate(rows, cols, 0);         \
    return new float[rows * cols];   \
  }
GUARDED(first)
GUARDED(second)
GUARDED(third)
GUARDED(fourth)
GUARDED(fifth)

float* written_by_the_fifth_call(int rows, int cols) {
  int size = 1;
  measure(&size, 1, 0);
  measure(&size, 2, 0);
  measure(&size, 3, 0);
  measure(&size, 4, 0);
  measure(&size, rows, 0);
  return new float[size * cols];  // finds: alloc-size high
}
