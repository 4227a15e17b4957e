// RUN: expect-findings %s
// What a loop leaves behind, and which of its iterations the machine reaches.
#include <cstdint>

void total_after_the_last_iteration(float* x, int cols) {
  int total = 0;
  for (int row = 0; row < 4; ++row) total += cols;  // finds: narrow-offset low
  x[total] = 0;
}

// Only an earlier iteration would meet the test.
void earlier_values_are_gone(float* x, int cols) {
  int left = 1000;
  for (int i = 0; i < 1000; ++i) left -= 1;
  x[left * cols] = 0;
}

void inner_total(float* x, int rows, int cols) {
  for (int row = 0; row < rows; ++row) {
    int left = cols;
    for (int col = 0; col < cols; ++col) left -= 1;
    x[left * rows] = 0;
  }
}

// The bound is cut, so the loop ends long before its counter could wrap.
void ends_early(float* x, uint32_t n) {
  const int16_t end = n;  // finds: truncated-size medium
  for (int16_t i = 0; i < end; ++i) x[i] = 0;
}

// A count that turns negative passes this test, as a huge unsigned number.
void negative_passes_as_huge(float* x, uint64_t n) {
  if (int(n) < n) return;
  for (int i = 0; i < n; ++i) x[i] = 0;  // finds: loop-counter high
}

void do_runs_once(float* x, int rows, int cols) {
  int i = 0;
  do x[rows * cols] = 0;  // finds: narrow-offset high
  while (i > 0);
}

void leaves_early(float* x, int64_t n) {
  for (int i = 0;; ++i) {  // finds: loop-counter high
    if (i >= n) break;
    x[i] = 0;
  }
}

void halves(float* x, int n) {
  for (int width = n; width > 0; width /= 2) x[width] = 0;
}

void no_closed_form(float* x, int rows, int cols) {
  int at = 0;
  for (int row = 0; row < rows; ++row) {
    x[at] = 0;
    at += row * cols;  // finds: narrow-offset low "not followed"
  }
}

void no_closed_form_but_masked(float* x, int steps, unsigned state) {
  for (int step = 0; step < steps; ++step) {
    x[state & 255] = 0;
    state = state * 5 + 1;
  }
}

void copy_of_a_wide_cursor(float* x, int64_t n) {
  int64_t cursor = 0;
  for (int i = cursor; cursor < n; cursor += 256, i = cursor) x[i] = 0;  // finds: truncated-size high
}
