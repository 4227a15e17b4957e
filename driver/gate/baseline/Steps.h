#pragma once

// A finding outlives edits to its code: a renamed variable, a cast on one factor, a product that
// gets a name. This tells such an edit of a narrow step from another step.

#include <set>
#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// A step's text without its layout, brackets, casts and integer types.
struct StepShape {
  std::vector<std::string> operands;  ///< Names and numbers.
  std::string operators;

  explicit StepShape(llvm::StringRef text);

  friend bool operator==(const StepShape&, const StepShape&) = default;
};

/// Whether `now` may be what an edit made of `old`. `words` are those that its function has now, so
/// an operand that is not among them may have been renamed.
bool isEditOf(const StepShape& now, const StepShape& old, const std::set<std::string>& words);

}  // namespace widthlint
