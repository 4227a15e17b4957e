#pragma once

// The names by which a user knows an entry point's sizes: its parameters and their axes, and the
// variables that hold them.

#include "checks/limits/Layouts.h"

namespace widthlint::limits {

class SizeNames {
 public:
  explicit SizeNames(const Layout& layout);

  /// The entry's own names come first. Those in its callees count only if it has no such name.
  std::vector<ValueId> inputsNamed(const std::string& pattern) const;
  /// A row states the axes that the code never names by their tensor's count, as `x.numel()`.
  std::vector<ValueId> inputsCountedBy(const std::string& pattern) const;
  /// A variable of the entry that holds the input, or else the input's name.
  std::string nameOf(ValueId input) const;
  /// The entry's own names.
  std::set<std::string> ownNames() const;

 private:
  struct Named {
    std::vector<ValueId> own;
    std::vector<ValueId> inCallees;
  };

  void addAxisNames(ValueId input);

  const Entry& entry_;
  std::map<std::string, Named> byName_;
  llvm::DenseMap<ValueId, ValueId> variables_;
};

}  // namespace widthlint::limits
