#include "driver/report/Snippet.h"

#include <algorithm>

#include "driver/report/Report.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

namespace widthlint {
namespace {

constexpr size_t kTabWidth = 8;
// A longer line would wrap in a wide terminal, and part from its marks.
constexpr size_t kMostBytes = 160;
constexpr size_t kBytesBeforeMark = 40;

size_t characterSize(std::string_view text) {
  const auto* bytes = reinterpret_cast<const llvm::UTF8*>(text.data());
  return std::max(1U, llvm::getUTF8SequenceSize(bytes, bytes + text.size()));
}

std::string show(std::string_view character, size_t column) {
  if (character == "\t") return std::string(kTabWidth - (column % kTabWidth), ' ');
  if (character == "\xEF\xBB\xBF") return "";
  return printable(character);
}

}  // namespace

Snippet makeSnippet(std::string_view line, size_t begin, size_t end) {
  begin = std::min(begin, line.size());
  const bool cutsStart = line.size() > kMostBytes && begin > 2 * kBytesBeforeMark;
  const size_t first = cutsStart ? begin - kBytesBeforeMark : 0;
  Snippet snippet;
  if (cutsStart) snippet = {"...", "   "};

  size_t at = 0;
  while (at < line.size() && at < first + kMostBytes) {
    const std::string_view character = line.substr(at, characterSize(line.substr(at)));
    if (at >= first) {
      const std::string shown = show(character, snippet.marks.size());
      snippet.text += shown;
      snippet.marks.append(std::max(0, llvm::sys::unicode::columnWidthUTF8(shown)),
                           at >= begin && at < std::max(end, begin + 1) ? '~' : ' ');
    }
    at += character.size();
  }
  if (at < line.size()) snippet.text += "...";

  const size_t caret = snippet.marks.find('~');
  if (caret == std::string::npos) return {snippet.text, snippet.marks + "^"};
  snippet.marks.resize(snippet.marks.rfind('~') + 1);
  snippet.marks[caret] = '^';
  return snippet;
}

}  // namespace widthlint
