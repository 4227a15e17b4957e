#include "driver/fix/Formatter.h"

#include "clang/Format/Format.h"
#include "driver/project/Discovery.h"
#include "driver/report/LineDiff.h"

namespace widthlint {

namespace format = clang::format;
namespace tooling = clang::tooling;

std::string formatChangedLines(const std::string& path, const std::string& before,
                               const std::string& after) {
  if (isPythonFile(path)) return after;
  std::optional<format::FormatStyle> style = llvm::expectedToOptional(
      format::getStyle("file", path, "none", after, /*FS=*/nullptr, /*AllowUnknownOptions=*/true,
                       [](const llvm::SMDiagnostic&, void*) {}));
  if (!style || style->DisableFormat) return after;
  style->LineEnding = format::FormatStyle::LE_DeriveLF;

  const std::vector<llvm::StringRef> runs = LineDiff(before, after).newText();
  std::vector<tooling::Range> ranges;
  for (const llvm::StringRef run : runs)
    if (!run.starts_with("#include"))
      ranges.emplace_back(run.data() - after.data(), run.rtrim().size());
  if (ranges.empty()) return after;
  // clang-format works on whole statements, and realigns their neighbours.
  tooling::Replacements inside;
  for (const tooling::Replacement& change : format::reformat(*style, after, ranges, path))
    if (llvm::any_of(ranges, [&](const tooling::Range& range) {
          return range.contains({change.getOffset(), change.getLength()});
        }))
      llvm::consumeError(inside.add(change));
  return llvm::expectedToOptional(tooling::applyAllReplacements(after, inside)).value_or(after);
}

}  // namespace widthlint
