#include "driver/gate/baseline/Steps.h"

#include "checks/config/Words.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;

bool namesType(StringRef word) {
  return word.ends_with("_t") ||
         llvm::is_contained({"auto", "const", "int", "long", "short", "uint", "unsigned",
                             "static_cast", "std", "tl", "to", "int32", "int64"},
                            word);
}

}  // namespace

StepShape::StepShape(StringRef text) {
  forEachWord(text, [&](StringRef word) {
    if (!namesType(word)) operands.push_back(word.str());
  });
  llvm::copy_if(text, std::back_inserter(operators),
                [](char letter) { return StringRef("+-*/%=[").contains(letter); });
}

bool isEditOf(const StepShape& now, const StepShape& old, const std::set<std::string>& words) {
  std::vector<std::string> unmatched = now.operands;
  size_t kept = 0;
  size_t gone = 0;
  for (const std::string& operand : old.operands) {
    if (const auto same = llvm::find(unmatched, operand); same != unmatched.end()) {
      unmatched.erase(same);
      ++kept;
    } else {
      gone += !words.contains(operand);
    }
  }
  // Each side of a half-made repair has a part of the other.
  const bool sameOperators = StringRef(old.operators).contains(now.operators) ||
                             StringRef(now.operators).contains(old.operators);
  const size_t alike = kept + (sameOperators ? std::min(gone, unmatched.size()) : 0);
  const size_t size = std::min(now.operands.size(), old.operands.size());
  // Two thirds, so that `a * b + c` may have one operand replaced, and `a * b` none.
  return alike > 0 && 3 * alike >= 2 * size;
}

}  // namespace widthlint
