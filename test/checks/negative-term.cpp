// A negative term in an unsigned 64-bit sum does not make the code after a test unreachable.
// RUN: exits 1 widthlint check --level low %s | FileCheck %s
// CHECK: 'count' is cut from int64 to int32
void clear_last(char* x, unsigned long start, long count, int pad) {
  const int size = count;
  const long last = start + size + (-pad);
  if (pad > 0 && last >= 0) x[last] = 0;
}
