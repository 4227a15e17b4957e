// Joins what the parser lost with what the analysis could not resolve, and tells the user how to
// supply the rest.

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

const std::vector<std::string>& headersMissingAt(const Gap& gap, const Gaps& gaps,
                                                 const std::string& mainFile) {
  const auto holdsGap = [&](LineRange lines) {
    return lines.first <= gap.line && gap.line <= lines.last;
  };
  for (const auto& [lines, headers] : gaps.missingInVariants)
    if (gap.file == mainFile && llvm::any_of(lines, holdsGap)) return headers;
  return gaps.missingHeaders;
}

std::string adviceFor(const Gap& gap, const std::vector<std::string>& missingHeaders) {
  constexpr size_t kMostListed = 3;
  if (gap.kind != GapKind::Unresolved && gap.kind != GapKind::Syntax) return "";
  if (!missingHeaders.empty())
    return "; supply " + listSome(missingHeaders, kMostListed) +
           " with -p BUILD_DIR or -- -I FOLDER";
  if (gap.kind == GapKind::Syntax) return "";
  return "; add the missing #include, or give the build's flags with -p BUILD_DIR or --";
}

}  // namespace

void accountFor(const Gaps& gaps, FileStatus& file, bool takesFlags) {
  file.compilerErrors = gaps.compilerErrors;
  std::vector<Gap> all = std::exchange(file.gaps, {});
  llvm::append_range(all, gaps.found);
  const auto isLoss = [&](const Gap& gap) {
    return gap.kind == GapKind::Syntax && gap.file == file.path;
  };
  const bool hasLoss = llvm::any_of(gaps.found, isLoss);
  if (hasLoss) {
    file.functionsSeen = std::max(file.functionsSeen, gaps.functions.inFirstVariant);
    file.kernelsSeen = std::max(file.kernelsSeen, gaps.kernels.inFirstVariant);
  }
  file.functionsSeen += gaps.functions.inOthers;
  file.functionsAnalyzed += gaps.functions.inOthers;
  file.kernelsSeen += gaps.kernels.inOthers;
  file.kernelsAnalyzed += gaps.kernels.inOthers;
  const bool lostAll = file.functionsSeen > 0 && file.functionsAnalyzed == 0;
  for (Gap& gap : all) {
    const std::vector<std::string>& missing = headersMissingAt(gap, gaps, file.path);
    if (takesFlags) gap.reason += adviceFor(gap, missing);
    // Host code for a library that is not installed is no reason to fail a bare checkout.
    const bool isExcused = file.kernelsSeen == 0 && !missing.empty();
    if (lostAll && isLoss(gap) && !isExcused) gap.kind = GapKind::Failed;
    file.addGap(std::move(gap));
  }
}

}  // namespace widthlint
