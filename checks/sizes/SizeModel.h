#pragma once

// Nearly any product of two `int`s can overflow, but few do in a call that somebody would make.
// This module tells them apart. It works out which sizes grow and what is ordinary for the others
// (Roles.h), and looks for the failing call that needs the least memory (Growth.h, Footprint.h).
//
// For `tokens * hidden`, it holds `hidden` at a model's usual width and grows `tokens`. It does not
// propose a `hidden` of a billion.

#include "checks/analysis/Examiner.h"
#include "checks/model/Finding.h"
#include "checks/sizes/Growth.h"

namespace widthlint {

/// What is known of one program's sizes: the solver's bounds, and the reading of its answers.
class SizeModel : public Bounds {
 public:
  SizeModel(const Program& program, NameTable& names, Int largestBuffer)
      : program_(program), names_(names), largestBuffer_(largestBuffer) {}

  std::vector<Limit> facts(const Query& query, Problem& problem) override;
  std::vector<Limit> ordinary(const Query& query, const Problem& problem,
                              const Ranges& ranges) override;
  std::vector<Int> signature() override;
  Result findFailure(Ranges& ranges, const Trial& trial) override;

  /// Whether ordinary calls meet the fault, and then what about them is only inferred.
  std::vector<Reason> reasonsFor(const Sink& sink, ValueId subject, const Answer& answer);
  /// Whether it grows what workloads grow, and has usual values for the rest.
  bool isEveryday(const Sink& sink, const BreakingCall& call);
  /// Whether the program launches, uses tensors, or loops over a buffer with several axes.
  bool computes(const Sink& sink, ValueId subject);
  /// In the entry point's names.
  BreakingSize describe(const BreakingCall& call, const OriginTable& origins);
  /// The same as arguments; see `spellArguments`.
  std::vector<std::string> spell(const BreakingCall& call, const OriginTable& origins);

 private:
  const Roles& rolesFor(const Sink& sink, const AxisOrder& layout = {});
  bool dependsOnLayout() const;
  AxisOrder takeLayout(Ranges& ranges, bool outcome) const;
  Reason whyNotOrdinary(const Roles& roles, const Answer& answer) const;
  std::optional<std::string> whatIsInferred(const Roles& roles, const Sink& sink,
                                            const BreakingCall& call) const;
  std::string nameOf(ValueId size) const;
  std::string spell(ValueId size, const OriginTable& origins) const;

  const Program& program_;
  NameTable& names_;
  Int largestBuffer_;
  std::optional<Structure> structure_;
  std::optional<InputNames> inputNames_;
  std::map<std::pair<LaunchId, AxisOrder>, Roles> roles_;
  std::map<const Sink*, LaunchId> launches_;
  const Roles* current_ = nullptr;  ///< Of the question at hand, as is the next.
  std::optional<Growth> growth_;
};

}  // namespace widthlint
