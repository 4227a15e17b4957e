#pragma once

#include "checks/analysis/Memo.h"
#include "checks/engine/Repeats.h"
#include "checks/engine/Steps.h"
#include "checks/model/Checkpoint.h"
#include "checks/sizes/Names.h"

namespace widthlint {

/// The cached answers and the spent budgets of one file, shared by all passes over its `#if`s.
struct Effort {
  Memo memo;
  /// None if the file is read only once.
  std::optional<Repeats> repeats;
  /// How often a thorough attempt left a step of the source open, by the key of its site.
  std::map<std::string, unsigned> failedAttempts;
  size_t work = 0;
  size_t workOnGuards = 0;
  /// The values lowered by the passes after the first, which share one budget. None in the first.
  std::optional<size_t> valuesInVariants;
  /// Other files' fixes may ask how this one calls their functions. The first pass answers.
  bool describesCalls = false;
  /// The functions in focus are to be judged as they would be with the rest of the file.
  bool isOfPart = false;

  /// Twice what one pass may lower in full. Only a library in one huge header gets there.
  bool allowsAnotherPass() const { return valuesInVariants.value_or(0) < 2'000'000; }
};

/// What the programs of one file share: it asks each rule's question of each open sink.
class Checker {
 public:
  Checker(const Settings& settings, Effort& effort, Checkpoints checkpoints = {})
      : settings_(settings),
        effort_(effort),
        checkpoints_(std::move(checkpoints)),
        names_(settings) {}

  /// Closes the sinks that it proves safe. `doubt` holds for whatever is found in this program.
  Outcome check(Program& program, const OriginTable& origins,
                const std::optional<Reason>& doubt = std::nullopt,
                CheckGoal goal = CheckGoal::Faults);

 private:
  friend class ProgramCheck;

  const Settings& settings_;
  Effort& effort_;
  Checkpoints checkpoints_;
  NameTable names_;
  /// The instantiations and `#if` variants of one function share their steps, as its calls do.
  std::map<std::string, SourceSteps> stepsByFunction_;
  /// These lead to `low` findings, so any fault that the file has at a step will do.
  SourceSteps stepsOfCutOffs_;
  unsigned programs_ = 0;
};

/// Closes only the sinks that are safe whatever the guards, which takes no search.
void closePlainSinks(Program& program);

}  // namespace widthlint
