// Runs each program before and after its repair, and beside its ideal twin. It prints one line for
// each: its name, how many inputs met each of the three demands, and the first that was not met.

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include "uses.h"

namespace {

struct Trace {
  std::vector<long> addresses;
  std::vector<double> uses;
  long out[16] = {};
  double real[16] = {};
  bool hasWrapped = false;
  bool hasLostValue = false;  // Then an address can be right only by chance.
  bool isNegative = false;

  bool hasSameUses(const Trace& other) const {
    return uses == other.uses && !memcmp(out, other.out, sizeof out) &&
           !memcmp(real, other.real, sizeof real);
  }
};

Trace* trace;
char base;

void record(int type, double value) { trace->uses.insert(trace->uses.end(), {1.0 * type, value}); }

// A variable near its limit counts as wrapped: `v + 1` may overflow there, which is undefined.
template <typename T>
long note(long value) {
  trace->hasWrapped |= value > std::numeric_limits<T>::max() - 1000L || value < -1000000;
  trace->isNegative |= value < 0;
  return value;
}

// A sum may pass through a negative number in an unsigned type. A quotient may not.
template <typename T>
void read_whole(long value) {
  trace->hasLostValue |= value < std::numeric_limits<T>::min() || value > std::numeric_limits<T>::max();
}

}  // namespace

void touch(const char* element) {
  trace->addresses.push_back(reinterpret_cast<long>(element) - reinterpret_cast<long>(&base));
}
void use(bool value) { record(0, value); }
void use(int value) { record(1, value); }
void use(unsigned value) { record(2, value); }
void use(long value) { record(3, value); }
void use(unsigned long value) { record(4, value); }
void use(double value) { record(5, value); }
void variadic(int count, ...) {
  va_list values;
  va_start(values, count);
  record(6, va_arg(values, int));
  va_end(values);
}
void bytes(const void*, unsigned long size) { record(7, size); }
void inspect(int& value) { record(8, value); }
void inspect(unsigned& value) { record(9, value); }

namespace before {
#include "before.cpp"
}
namespace after {
#include "after.cpp"
}
namespace ideal {
#include "ideal.cpp"
}

struct Input {
  long a, b, c, k, n, w, seed;
};

template <typename Program, typename Twin, typename A, typename B, typename C, typename K, typename N>
void compare(const char* name, bool isComplete, void (*old)(char*, long*, double*, A, B, C, K, N, long, unsigned),
             Program repaired, Twin twin) {
  std::mt19937 random(1);
  const auto pick = [&](std::initializer_list<long> values) { return values.begin()[random() % values.size()]; };
  int kept = 0, sameUses = 0, lifted = 0;
  for (int round = 0; round < 600; ++round) {
    const bool isLarge = round % 2;
    const Input in{isLarge ? pick({1, 1, 3, 40000, 70000, 1500000}) : pick({0, 0, 1, 2, 5}),
                   isLarge ? pick({30000, 60000, 100000, 1100000000}) : pick({0, 1, 4, 9}),
                   pick({0, 0, 1, 2, 4}),
                   K(-1) < 0 ? pick({-7, -2, -1, 0, 1, 20}) : pick({0, 1, 2, 20}),
                   isLarge ? pick({100, sizeof(N) == 8 ? 1L << 40 : 2000000000}) : pick({0, 1, 6, 100}),
                   isLarge ? pick({70000, 2200000000, 5000000000}) : pick({0, 3, 50}),
                   pick({3, 4294967290})};
    Trace was, is, meant;
    trace = &was;
    old(&base, was.out, was.real, in.a, in.b, in.c, in.k, in.n, in.w, in.seed);
    trace = &is;
    repaired(&base, is.out, is.real, in.a, in.b, in.c, in.k, in.n, in.w, in.seed);
    trace = &meant;
    twin(&base, in.a, in.b, in.c, in.k, in.n, in.w, in.seed);
    const bool wasRight = was.addresses == meant.addresses && !meant.hasLostValue && (!meant.hasWrapped || !was.addresses.empty());
    const char* failure = nullptr;
    if (wasRight && (++kept, is.addresses != was.addresses))
      failure = "an address that was right has changed";
    else if (wasRight && !meant.hasWrapped && (++sameUses, !is.hasSameUses(was)))
      failure = "another use has changed";
    else if (!wasRight && isComplete && !meant.isNegative && (++lifted, is.addresses != meant.addresses))
      failure = "no finding is left, but an address is wrong";
    if (!failure) continue;
    printf("%s %d %d %d %s at a=%ld b=%ld c=%ld k=%ld n=%ld w=%ld seed=%ld\n", name, kept, sameUses,
           lifted, failure, in.a, in.b, in.c, in.k, in.n, in.w, in.seed);
    return;
  }
  printf("%s %d %d %d\n", name, kept, sameUses, lifted);
}

int main() {
#define COMPARE(name, isComplete) compare(#name, isComplete, before::name, after::name, ideal::name);
#include "programs.inc"
}
