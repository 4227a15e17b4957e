#pragma once

#include <functional>

#include "checks/analysis/Memo.h"
#include "checks/engine/Repeats.h"
#include "checks/sizes/TypicalBounds.h"

namespace widthlint {

/// Turns the narrow values of a program (in no order) into source edits, if it can.
using Repairer = std::function<std::optional<Fix>(const Program&, std::span<const ValueId> narrow)>;

/// What all the ways through one file's `#if` directives share.
struct Effort {
  Memo memo;
  /// None if the file is read only once.
  std::optional<Repeats> repeats;
  /// How often a thorough attempt left a step of the source open, by the key of its site.
  std::map<std::string, unsigned> failedAttempts;
  size_t work = 0;
};

/// What the programs of one file share: it asks each rule's question of each open sink.
class Checker {
 public:
  Checker(const Settings& settings, Effort& effort, Repairer repairer = {})
      : settings_(settings), effort_(effort), repairer_(std::move(repairer)), names_(settings) {}

  /// Closes the sinks that it proves safe. `doubt` holds for whatever is found in this program.
  Outcome check(Program& program, const OriginTable& origins,
                const std::optional<Reason>& doubt = std::nullopt);

 private:
  friend class ProgramCheck;

  const Settings& settings_;
  Effort& effort_;
  Repairer repairer_;
  NameTable names_;
  TypicalBounds bounds_{names_, settings_.largestBuffer};
};

/// Closes only the sinks that are safe whatever the guards, which takes no search.
void closePlainSinks(Program& program);

}  // namespace widthlint
