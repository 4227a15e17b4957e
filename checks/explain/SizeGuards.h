#pragma once

#include "checks/analysis/Demand.h"
#include "checks/analysis/Guards.h"
#include "checks/explain/SizeLimit.h"
#include "checks/model/Checkpoint.h"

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
  SizeGuards(Program program, bool inPython, size_t& work)
      : program_(std::move(program)), inPython_(inPython), work_(work) {}

  /// A condition that makes the use right, in the names of `checkpoint`.
  std::optional<SizeLimit> limitFor(const Use& use, const Checkpoint& checkpoint);
  /// Whether a quick proof shows that it needs none.
  bool isSafe(const Use& use);
  size_t work() const { return work_; }

 private:
  Obligation withGuards(const Use& use);

  Program program_;  ///< Grows by the values of the conditions.
  GuardPicker picker_{program_};
  bool inPython_;
  size_t& work_;
};

/// Stands in where no front end is at hand: the inputs go by their names in the entry function.
Checkpoint entryOf(const Program& program);

}  // namespace widthlint
