// What the generated twins run on. The program takes the path of its narrow arithmetic, and every
// sink compares its narrow value with its ideal one.
#pragma once

#include <cstdio>

using Ideal = __int128;

/// A subscript, launch size, loop test or bounds test; an operand of a test; a branch or an early
/// return, which may select between values; a loop that a wrap keeps from ending.
enum Seen { Sink, Side, Branch, Endless };

/// One integer of a variable, a struct, an array or a container.
struct Cell {
  long long narrow;
  Ideal ideal;
};

constexpr int kMostInputs = 32;

struct Run {
  long long inputs[kMostInputs];
  bool printsAll = false;
  bool breaksAssumption = false;
  bool differs = false;
  bool hasAborted = false;
  int sights = 0;
  int iterations = 0;   ///< Of all loops, since a function was last entered.
  double pressure = 0;  ///< Grows as narrow values come near the ends of their types.

  bool isEndless() const { return iterations > (printsAll ? 50'000 : 100); }
  bool isOver() const { return hasAborted || isEndless() || (differs && !printsAll); }
};

inline Run run;

template <typename T>
T min(T a, T b) {
  return a < b ? a : b;
}

template <typename T>
T max(T a, T b) {
  return a < b ? b : a;
}

/// The analysis assumes that 64-bit arithmetic does not overflow, and that nothing drops below its
/// type unless the code negates.
inline Ideal held(Ideal value, int bits, bool isSigned, bool isNegated) {
  const Ideal most = (Ideal{1} << (bits - isSigned)) - 1;
  const Ideal least = isSigned ? -most - 1 : 0;
  if (value < least && (bits == 64 || !isNegated)) run.breaksAssumption = true;
  if (value > most && bits == 64) run.breaksAssumption = true;
  if (bits < 64) run.pressure += min(1.5, double(max(value, -value)) / double(most));
  return value;
}

inline Ideal product(Ideal a, Ideal b) {
  const double rough = double(a) * double(b);
  if (max(rough, -rough) < 1e37) return a * b;
  run.breaksAssumption = true;
  return 0;
}

inline Ideal shifted(Ideal a, Ideal bits) { return product(a, Ideal{1} << bits); }
inline Ideal quotient(Ideal a, Ideal b) { return b == 0 ? 0 : a / b; }
inline Ideal remainderOf(Ideal a, Ideal b) { return b == 0 ? 0 : a % b; }

inline void print(Ideal value) {
  if (value < 0) std::putchar('-');
  value = max(value, -value);
  if (value >= 10) print(value / 10);
  std::putchar('0' + int(value % 10));
}

inline Ideal see(Seen kind, int line, Ideal narrow, Ideal ideal) {
  ++run.sights;
  if (kind == Sink && narrow != ideal && !run.breaksAssumption) run.differs = true;
  if (run.printsAll && run.sights < 20'000) {
    std::printf(" %d:%d:", kind, line);
    print(ideal);
    std::putchar(':');
    print(narrow);
  }
  return narrow;
}

/// Picks the iterations to run: the first, the wanted one, the next, the last, and those where the
/// counter wraps. It never jumps over a wrap, so each of them is one that the real loop reaches.
struct Loop {
  Ideal wanted;
  Ideal done = 0;
  bool rests = true;  ///< The first iteration is run, and the one after each jump.

  Ideal jump(Ideal roomInLoop, Ideal roomInType, Ideal step) {
    const Ideal room = step > 0 ? max<Ideal>(0, min(roomInLoop, roomInType) / step) : 0;
    const Ideal ahead = rests ? 0 : done > wanted + 1 ? room : max<Ideal>(0, wanted - done);
    const Ideal jump = min(room, ahead);
    ++run.iterations;
    done += jump + 1;
    rests = jump > 0;
    return jump;
  }
};

inline struct {
  unsigned x;
} gridDim, blockDim, blockIdx, threadIdx;

/// Says whether the launch is valid, and picks the one thread that runs.
inline bool launch(Ideal blocks, Ideal threads, Ideal block, Ideal thread) {
  gridDim.x = blocks;
  blockDim.x = threads;
  blockIdx.x = min<Ideal>(block, gridDim.x - 1);
  threadIdx.x = min<Ideal>(thread, blockDim.x - 1);
  return blocks >= 1 && blocks <= 0x7fffffff && threads >= 1;
}

struct Program {
  void (*function)();
  int inputCount;
  long long most[kMostInputs];
  int limitCount;
  long long limits[kMostInputs];
};

extern const Program kPrograms[];
