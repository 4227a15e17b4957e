// A baseline names a line by its text and its function, but a trace step names no function, and
// `merge` has no syntax tree. Braces and indentation say enough to tell two equal lines apart.

#include "driver/gate/baseline/FunctionSpans.h"

#include "checks/config/Words.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using Lines = std::vector<llvm::StringRef>;
using Names = std::vector<std::string_view>;

/// These bound the names of one line. Past them a name is left out, and its finding counts as new.
constexpr size_t kDeepestBlock = 16;
constexpr size_t kMostNamesInHead = 16;

/// Gives each line the names that are followed by `(` or `<` in the heads of its blocks.
class BraceScanner {
 public:
  explicit BraceScanner(const Lines& lines) : lines_(lines), names_(lines.size()) {}

  std::vector<Names> scan() && {
    for (; line_ < lines_.size(); ++line_)
      for (llvm::StringRef rest = lines_[line_].ltrim(); !rest.empty();) rest = step(rest).ltrim();
    return std::move(names_);
  }

 private:
  struct Block {
    Names names;
    size_t firstLine = 0;
    int parentheses = 0;  ///< Those that are open in the head, as around a lambda argument.
  };

  /// Reads one token, and returns the rest of the line.
  llvm::StringRef step(llvm::StringRef rest) {
    if (isInComment_ || rest.consume_front("/*")) {
      isInComment_ = !rest.contains("*/");
      return rest.split("*/").second;
    }
    if (rest.starts_with("//")) return {};
    if (rest.front() == '"' || rest.front() == '\'') return afterLiteral(rest);
    if (isWordLetter(rest.front())) return afterWord(rest);
    punctuate(rest.front());
    return rest.drop_front();
  }

  static llvm::StringRef afterLiteral(llvm::StringRef rest) {
    size_t end = 1;
    while (end < rest.size() && rest[end] != rest.front()) end += rest[end] == '\\' ? 2 : 1;
    return rest.substr(end + 1);
  }

  llvm::StringRef afterWord(llvm::StringRef rest) {
    const bool isNumber = llvm::isDigit(rest.front());
    const llvm::StringRef word =
        rest.take_while([&](char c) { return isWordLetter(c) || (isNumber && c == '\''); });
    rest = rest.drop_front(word.size()).ltrim();
    const bool isCalled = rest.empty() || rest.starts_with("(") || rest.starts_with("<");
    if (isCalled && head_.parentheses == 0 && head_.names.size() < kMostNamesInHead) {
      if (head_.names.empty()) head_.firstLine = line_;
      head_.names.emplace_back(word);
    }
    return rest;
  }

  void punctuate(char mark) {
    if (mark == '(') ++head_.parentheses;
    if (mark == ')' && head_.parentheses > 0) --head_.parentheses;
    if (mark == ';' && head_.parentheses == 0) head_ = {};
    if (mark == '{') open_.push_back(std::exchange(head_, {}));
    if (mark == '}' && !open_.empty()) close();
  }

  void close() {
    Block block = std::move(open_.back());
    open_.pop_back();
    head_ = {};
    if (block.parentheses > 0)
      head_ = std::move(block);
    else if (!block.names.empty() && open_.size() < kDeepestBlock)
      for (size_t line = block.firstLine; line <= line_; ++line)
        llvm::append_range(names_[line], block.names);
  }

  const Lines& lines_;
  std::vector<Names> names_;
  size_t line_ = 0;
  bool isInComment_ = false;
  Block head_;
  std::vector<Block> open_;
};

std::vector<Names> scanIndentation(const Lines& lines) {
  std::vector<Names> names;
  Names open;
  std::vector<size_t> indents;
  for (const llvm::StringRef line : lines) {
    llvm::StringRef code = line.ltrim();
    const size_t indent = line.size() - code.size();
    const bool startsStatement = !code.empty() && !llvm::StringRef("#)").contains(code.front());
    for (; startsStatement && !open.empty() && indents.back() >= indent; open.pop_back())
      indents.pop_back();
    code.consume_front("async ");
    if (code.consume_front("def ") && open.size() < kDeepestBlock) {
      open.emplace_back(code.ltrim().take_while(isWordLetter));
      indents.push_back(indent);
    }
    names.push_back(open);
  }
  return names;
}

}  // namespace

std::vector<std::string_view> FunctionSpans::namesAround(const std::string& file, unsigned line) {
  const auto [entry, isNew] = namesByLine_.try_emplace(file);
  std::vector<Names>& names = entry->second;
  if (isNew) {
    Lines lines;
    while (const auto text = sources_.line(file, lines.size() + 1)) lines.emplace_back(*text);
    names = file.ends_with(".py") ? scanIndentation(lines) : BraceScanner(lines).scan();
  }
  return line >= 1 && line <= names.size() ? names[line - 1] : Names();
}

}  // namespace widthlint
