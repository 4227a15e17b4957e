#pragma once

#include <functional>
#include <memory>
#include <span>

#include "checks/model/Settings.h"

namespace widthlint {

/// Turns the narrow values of a program (in no order) into source edits, if it can.
using Repairer = std::function<std::optional<Fix>(const Program&, std::span<const ValueId> narrow)>;

/// Runs every rule over the programs of one source file.
class Checker {
 public:
  Checker(const Settings& settings, const OriginTable& origins, Repairer repairer = {});
  ~Checker();

  /// Source that already has a plausible finding is not examined again.
  void check(const Program& program);

  /// One finding per root cause, at the settings' level or above, in source order.
  std::vector<Finding> finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace widthlint
