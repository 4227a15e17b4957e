#include "driver/project/CodeLines.h"

#include "checks/config/UnsavedFiles.h"
#include "driver/parse/Digest.h"
#include "driver/parse/Language.h"
#include "driver/parse/SourceTokens.h"
#include "driver/project/Discovery.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using Line = CodeLines::Line;

/// A contract is a comment, and bytes that are no text may make a reader refuse the file.
bool hasPlainComments(StringRef text) {
  return !(text.contains("widthlint") && text.contains("assume")) && !text.contains('\0') &&
         llvm::json::isUTF8(text);
}

bool isLineDirective(llvm::ArrayRef<SourceToken> tokens) {
  return tokens.size() > 1 && tokens[0].startsLine && tokens[0].text == "#" &&
         (tokens[1].text == "line" || llvm::isDigit(tokens[1].text.front()));
}

/// The longest end of `text` that is the path of a file.
std::optional<StringRef> pathEnding(StringRef text) {
  for (size_t at = text.find('/'); at != StringRef::npos; at = text.find('/', at + 1))
    if (isSourceFile(text.substr(at))) return text.substr(at);
  return std::nullopt;
}

}  // namespace

std::optional<CodeLines> CodeLines::of(StringRef path, StringRef text) {
  const bool isPython = isPythonFile(path);
  if ((!isPython && !isCFamilyFile(path)) || !hasPlainComments(text)) return std::nullopt;
  const std::vector<SourceToken> tokens = isPython ? tokensOfPython(text) : tokensOfC(text);
  CodeLines code;
  // Fixes copy the file's line ends.
  std::string essence = text.contains('\r') ? "\r" : "";
  size_t end = 0;
  const auto startLine = [&](unsigned number, size_t offset) {
    code.lines.push_back({number, static_cast<uint32_t>(offset), 0,
                          static_cast<uint32_t>(llvm::xxh3_64bits(text.slice(end, offset)))});
    essence += '\n';
    end = offset;
  };
  const auto extendTo = [&](size_t offset) {
    essence += text.slice(std::exchange(end, offset), offset);
    code.lines.back().length = offset - code.lines.back().offset;
  };
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    if (isLineDirective(llvm::ArrayRef(tokens).drop_front(index))) return std::nullopt;
    const size_t start = token.text.begin() - text.begin();
    if (code.lines.empty() || token.line != code.lines.back().number)
      startLine(token.line, text.find_last_of("\r\n", start) + 1);
    // The same lines read otherwise if a comment's start or a backslash comes between them.
    extendTo(start);
    essence += token.startsLine ? '\1' : '\2';
    for (size_t at = token.text.find('\n'); at != StringRef::npos;
         at = token.text.find('\n', at + 1)) {
      extendTo(start + at + 1);
      startLine(code.lines.back().number + 1, end);
    }
    extendTo(start + token.text.size());
  }
  startLine(UINT32_MAX, text.size());
  code.digest = digestOf({essence});
  return code;
}

std::string CodeLines::encode() const {
  return digest + " " +
         std::string(reinterpret_cast<const char*>(lines.data()), lines.size() * sizeof(Line));
}

CodeLines CodeLines::decode(StringRef bytes) {
  const auto [digest, table] = bytes.split(' ');
  CodeLines code{digest.str(), std::vector<Line>(table.size() / sizeof(Line))};
  std::memcpy(code.lines.data(), table.data(), code.lines.size() * sizeof(Line));
  return code;
}

void MovedCode::add(const std::string& path, CodeLines before, CodeLines now) {
  std::string real = path;
  realPaths_.resolve(real);
  names_.insert(llvm::sys::path::filename(path).str());
  files_[real] = {std::move(before), std::move(now)};
}

const MovedCode::File* MovedCode::find(std::string path) {
  realPaths_.resolve(path);
  const auto found = files_.find(path);
  return found == files_.end() ? nullptr : &found->second;
}

std::optional<unsigned> MovedCode::File::lineOf(unsigned old) const {
  const auto found = std::ranges::lower_bound(before.lines, old, {}, &Line::number);
  // The first line also stands for the whole file.
  if (found->number != old) return old == 1 ? std::optional(old) : std::nullopt;
  return now.lines[found - before.lines.begin()].number;
}

void MovedCode::moveLine(const File& file, unsigned& line) {
  if (line == 0) return;
  const std::optional<unsigned> moved = file.lineOf(line);
  hasFailed_ |= !moved;
  line = moved.value_or(line);
}

void MovedCode::move(Site& site) {
  if (const File* file = find(site.file))
    for (unsigned* line : {&site.line, &site.endLine}) moveLine(*file, *line);
}

void MovedCode::move(Gap& gap) {
  movePlaces(gap.reason, gap.file);
  const File* file = find(gap.file);
  if (!file) return;
  hasFailed_ |= gap.line == 1 && file->lineOf(1) != 1U;
  moveLine(*file, gap.line);
}

void MovedCode::move(Edit& edit) {
  const File* file = find(edit.file);
  if (!file) return;
  const std::vector<Line>& before = file->before.lines;
  const std::vector<Line>& now = file->now.lines;
  // From the first line that ends at or after the edit's start, through all the gaps it touches.
  const size_t first =
      std::ranges::lower_bound(before, edit.offset, {},
                               [](const Line& line) { return line.offset + line.length; }) -
      before.begin();
  for (size_t index = first; index < before.size(); ++index) {
    const uint32_t gapStart = index == 0 ? 0 : before[index - 1].offset + before[index - 1].length;
    if (gapStart > edit.offset + edit.length) break;
    hasFailed_ |=
        edit.offset <= before[index].offset && before[index].gapBefore != now[index].gapBefore;
  }
  if (first < before.size()) edit.offset += now[first].offset - before[first].offset;
}

void MovedCode::move(std::string& text) { movePlaces(text, std::nullopt); }

void MovedCode::movePlaces(std::string& text, std::optional<StringRef> home) {
  for (size_t at = 1; at < text.size(); ++at) {
    if (!llvm::isDigit(text[at]) || (text[at - 1] != ':' && text[at - 1] != ' ')) continue;
    StringRef head = StringRef(text).take_front(at);
    const StringRef digits = StringRef(text).substr(at).take_while(llvm::isDigit);
    unsigned line = 0;
    if (!llvm::to_integer(digits, line, 10)) continue;
    // Such words do not say which file they mean.
    if (head.ends_with("line "))
      for (const File& file : llvm::make_second_range(files_))
        hasFailed_ |= file.lineOf(line).value_or(line) != line;
    if (!head.consume_back(":") ||
        llvm::none_of(names_, [&](const std::string& name) { return head.ends_with(name); }))
      continue;
    std::optional<StringRef> path = pathEnding(head);
    if (!path && home && head.ends_with(llvm::sys::path::filename(*home))) path = home;
    hasFailed_ |= !path;
    if (const File* file = path ? find(path->str()) : nullptr) {
      moveLine(*file, line);
      text.replace(at, digits.size(), std::to_string(line));
    }
  }
}

}  // namespace widthlint
