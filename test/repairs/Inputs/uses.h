// What the generated programs call. The harness defines the functions, which widthlint never sees.
#pragma once

#include <algorithm>
#include <cstdint>

#define AT(row, cols, col) ((row) * (cols) + (col))

void touch(const char* element);
void use(bool value);
void use(int value);
void use(unsigned value);
void use(long value);
void use(unsigned long value);
void use(double value);
void variadic(int count, ...);
void bytes(const void* object, unsigned long size);
void inspect(int& value);
void inspect(unsigned& value);

template <typename T>
struct Pair {
  T first;
  T second;
};

template <typename T>
int width_of(T) {
  return sizeof(T);
}

template <typename T>
T ceil_div(T a, T b) {
  return (a + b - 1) / b;
}
