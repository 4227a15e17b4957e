#include "driver/report/LineDiff.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/LongestCommonSequence.h"

namespace widthlint {
namespace {

using llvm::StringRef;

constexpr size_t kContextLines = 3;  // As in `diff -u`.

std::vector<StringRef> linesOf(StringRef text) {
  std::vector<StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size()) + 1));
  return lines;
}

std::vector<std::pair<size_t, StringRef>> numbered(llvm::ArrayRef<StringRef> lines) {
  std::vector<std::pair<size_t, StringRef>> result;
  for (const StringRef line : lines) result.emplace_back(result.size(), line);
  return result;
}

/// A tab ends a name with spaces; C quotes protect the rest.
std::string headerName(const std::string& name) {
  const auto isSpecial = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
  if (llvm::none_of(name, isSpecial)) return llvm::is_contained(name, ' ') ? name + "\t" : name;
  std::string quoted = "\"";
  llvm::raw_string_ostream(quoted).write_escaped(name) << '"';
  return quoted;
}

}  // namespace

LineDiff::LineDiff(StringRef before, StringRef after)
    : before_(linesOf(before)), after_(linesOf(after)) {
  std::vector<std::pair<size_t, size_t>> matches{{before_.size(), after_.size()}};
  llvm::longestCommonSequence<size_t, StringRef>(
      llvm::ArrayRef<std::pair<size_t, StringRef>>(numbered(before_)), {numbered(after_)},
      std::equal_to<StringRef>(), [&](size_t a, size_t b) { matches.emplace_back(a, b); });
  Change next{};
  for (const auto& [a, b] : llvm::reverse(matches)) {
    if (a != next.oldBegin || b != next.newBegin)
      changes_.push_back({next.oldBegin, a, next.newBegin, b});
    next = {a + 1, 0, b + 1, 0};
  }
}

std::vector<StringRef> LineDiff::newText() const {
  std::vector<StringRef> runs;
  for (const Change& change : changes_)
    if (change.newBegin != change.newEnd)
      runs.emplace_back(after_[change.newBegin].data(),
                        after_[change.newEnd - 1].end() - after_[change.newBegin].begin());
  return runs;
}

std::string LineDiff::patch(StringRef path) const {
  std::string text =
      "--- " + headerName("a/" + path.str()) + "\n+++ " + headerName("b/" + path.str()) + "\n";
  const auto add = [&](char mark, const std::vector<StringRef>& lines, size_t begin, size_t end) {
    for (const StringRef line : llvm::ArrayRef(lines).slice(begin, end - begin))
      text += mark + line.str() + (line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
  };
  for (auto first = changes_.begin(); first != changes_.end();) {
    auto last = first;
    while (last + 1 != changes_.end() && last[1].oldBegin - last->oldEnd <= 2 * kContextLines)
      ++last;
    const size_t lead = std::min(kContextLines, first->oldBegin);
    const size_t trail = std::min(kContextLines, before_.size() - last->oldEnd);
    size_t at = first->oldBegin - lead;
    text +=
        llvm::formatv("@@ -{0},{1} +{2},{3} @@\n", at + 1, last->oldEnd + trail - at,
                      first->newBegin - lead + 1, last->newEnd - first->newBegin + lead + trail);
    for (; first <= last; ++first) {
      add(' ', before_, at, first->oldBegin);
      add('-', before_, first->oldBegin, first->oldEnd);
      add('+', after_, first->newBegin, first->newEnd);
      at = first->oldEnd;
    }
    add(' ', before_, at, at + trail);
  }
  return text;
}

}  // namespace widthlint
