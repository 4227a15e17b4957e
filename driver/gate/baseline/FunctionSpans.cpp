// A baseline names a line by its text and its function, but a trace step names no function, and
// `merge` has no syntax tree. Braces and indentation say enough to tell two equal lines apart.

#include "driver/gate/baseline/FunctionSpans.h"

#include "driver/parse/SourceTokens.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using Tokens = std::vector<SourceToken>;
using Names = std::vector<std::string_view>;

/// These bound the names of one line. Past them a name is left out, and its finding counts as new.
constexpr size_t kDeepestBlock = 16;
constexpr size_t kMostNamesInHead = 16;

/// Gives each line the names that are followed by `(` or `<` in the heads of its blocks.
class BraceScanner {
 public:
  explicit BraceScanner(size_t lines) : names_(lines) {}

  std::vector<Names> scan(const Tokens& tokens) && {
    for (const auto [at, token] : llvm::enumerate(tokens)) {
      line_ = token.line - 1;
      if (token.text.size() == 1) punctuate(token.text.front());
      const llvm::StringRef next = at + 1 < tokens.size() ? tokens[at + 1].text : "";
      if (token.isName && (next == "(" || next.starts_with('<'))) addToHead(token.text);
    }
    return std::move(names_);
  }

 private:
  struct Block {
    Names names;
    size_t firstLine = 0;
    int parentheses = 0;  ///< Those that are open in the head, as around a lambda argument.
  };

  void addToHead(llvm::StringRef name) {
    if (head_.parentheses > 0 || head_.names.size() >= kMostNamesInHead) return;
    if (head_.names.empty()) head_.firstLine = line_;
    head_.names.emplace_back(name);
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

  std::vector<Names> names_;
  size_t line_ = 0;

  Block head_;
  std::vector<Block> open_;
};

std::vector<Names> scanIndentation(const Tokens& tokens, size_t lines) {
  std::vector<Names> names;
  Names open;
  std::vector<unsigned> indents;
  unsigned indent = 0;
  for (const auto [at, token] : llvm::enumerate(tokens)) {
    names.resize(std::max<size_t>(names.size(), token.line - 1), open);
    if (token.startsLine) indent = token.indent;
    for (; token.startsLine && !open.empty() && indents.back() >= indent; open.pop_back())
      indents.pop_back();
    if (at > 0 && tokens[at - 1].text == "def" && open.size() < kDeepestBlock) {
      open.emplace_back(token.text);
      indents.push_back(indent);
    }
  }
  names.resize(lines, open);
  return names;
}

}  // namespace

std::vector<std::string_view> FunctionSpans::namesAround(const std::string& file, unsigned line) {
  const auto [entry, isNew] = files_.try_emplace(file);
  auto& [text, names] = entry->second;
  if (isNew) {
    size_t lines = 0;
    while (const auto next = sources_.line(file, ++lines)) text.append(*next).append("\n");
    names = file.ends_with(".py") ? scanIndentation(tokensOfPython(text), lines)
                                  : BraceScanner(lines).scan(tokensOfC(text));
  }
  return line >= 1 && line <= names.size() ? names[line - 1] : Names();
}

}  // namespace widthlint
