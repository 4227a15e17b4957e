#pragma once

#include "checks/analysis/Demand.h"
#include "checks/analysis/Guards.h"

namespace widthlint {

/// A narrow value on its way to a sink.
struct Use {
  const Sink* sink;
  Obligation subject;
};

/// Finds conditions on a program's sizes under which narrow values fit their types. A bound is
/// guessed from the path's comparisons, and counts only once the prover has shown that it suffices.
class SizeGuards {
 public:
  /// The conditions are written in Python, or in C with casts that keep them from wrapping.
  SizeGuards(Program program, bool inPython) : program_(std::move(program)), inPython_(inPython) {}

  /// Conditions such as `(int64_t)rows * cols <= INT_MAX` that together make all these uses right,
  /// in the names of the entry function. Empty if none were proved.
  std::vector<std::string> covering(const std::vector<Use>& uses);

 private:
  Program program_;  ///< Grows by the values of the conditions.
  GuardPicker picker_{program_};
  bool inPython_;
};

}  // namespace widthlint
