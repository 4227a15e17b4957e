#include "driver/parse/Gaps.h"

#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

/// "a", "a, b" or "a, b and 3 more".
std::string listSome(llvm::ArrayRef<std::string> items, size_t most) {
  const std::string some = llvm::join(items.take_front(most), ", ");
  return items.size() > most ? some + " and " + std::to_string(items.size() - most) + " more"
                             : some;
}

std::string describe(const Gaps& gaps) {
  constexpr size_t kMostListed = 3;
  if (gaps.unknownNames.empty() && gaps.errors.empty())
    return "the code under `" + gaps.hidingDirective +
           "` is switched off; give the build's flags with -p BUILD_DIR or --";
  std::string symptom = gaps.unknownNames.empty()
                            ? listSome(gaps.errors, 1)
                            : "nothing declares " + listSome(gaps.unknownNames, kMostListed);
  if (!gaps.missingHeaders.empty())
    return symptom + "; supply " + listSome(gaps.missingHeaders, kMostListed) +
           " with -p BUILD_DIR or -- -I FOLDER";
  if (gaps.unknownNames.empty()) return symptom;
  return symptom + "; add the missing #include, or give the build's flags with -p BUILD_DIR or --";
}

}  // namespace

void accountFor(const Gaps& gaps, FileStatus& file) {
  file.compilerErrors = gaps.compilerErrors;
  // Where the other branch defines the functions, it is the one that counts.
  const bool isHidden = !gaps.hidingDirective.empty() && gaps.functions == 0;
  if (gaps.unknownNames.empty() && gaps.errors.empty() && !isHidden) return;
  file.functionsSeen = std::max(file.functionsSeen, gaps.functions);
  file.kernelsSeen = std::max(file.kernelsSeen, gaps.kernels);
  const bool lostAll = file.functionsSeen > 0 && file.functionsAnalyzed == 0;
  file.addGap({lostAll ? GapKind::Failed : GapKind::Syntax, file.path, 1, describe(gaps)});
}

}  // namespace widthlint
