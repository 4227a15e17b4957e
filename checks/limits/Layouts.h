#pragma once

// In `heads = t.size(isNhd ? 2 : 1)` a switch says which axis is which. Each way to set such
// switches gives the sizes other names and roles, and so has limits of its own.

#include "checks/limits/Entry.h"

namespace widthlint::limits {

class Layout {
 public:
  Layout(const Entry& entry, std::map<ValueId, Int> switches);

  const Entry& entry() const { return *entry_; }
  const std::map<ValueId, Int>& switches() const { return switches_; }
  const Roles& rolesIn(LaunchId launch);
  const Role& roleOf(ValueId input) { return rolesIn(entry_->homeOf(input))[input]; }

  /// What the value passes on, behind variables, conversions and the selections of this layout.
  ValueId sourceOf(ValueId id) const;
  /// The same, with both arms of any other selection.
  std::vector<ValueId> sourcesOf(ValueId id) const;

  /// "tensor_layout == 'NHD'".
  std::vector<std::string> conditions;

 private:
  const Entry* entry_;
  std::map<ValueId, Int> switches_;
  AxisOrder order_;
  std::map<LaunchId, Roles> roles_;
};

/// At least one. `given` are the switches that the user has set.
std::vector<Layout> layoutsOf(const Entry& entry, const std::map<ValueId, Int>& given);

/// "is_causal", "not is_causal" or "mode == 2", for each that says more than the others.
std::vector<std::string> describeSwitches(const Program& program,
                                          const std::map<ValueId, Int>& switches);

}  // namespace widthlint::limits
