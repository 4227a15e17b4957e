#pragma once

#include <functional>
#include <memory>
#include <span>

#include "checks/model/Settings.h"
#include "checks/rules/NarrowChain.h"

namespace widthlint {

/// Turns the narrow values of a program (in no order) into source edits, if it can.
using Repairer = std::function<std::optional<Fix>(const Program&, std::span<const ValueId> narrow)>;

/// The same for all the faults of one finding at once, so that no edit is needless given the
/// others.
using JointRepairer = std::function<std::optional<Fix>(std::span<const NarrowChain>)>;

/// Runs every rule over the programs of one source file.
class Checker {
 public:
  Checker(const Settings& settings, const OriginTable& origins, Repairer repairer = {});
  ~Checker();

  /// Source that already has a plausible finding is not examined again.
  /// `doubt`, if given, is why whatever is found in this program is low.
  void check(const Program& program, std::string doubt = "");

  /// One finding per root cause, at the settings' level or above, in source order.
  std::vector<Finding> finish(const JointRepairer& repairer = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace widthlint
