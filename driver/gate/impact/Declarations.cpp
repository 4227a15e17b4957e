#include "driver/gate/impact/Declarations.h"

#include <bit>

#include "checks/config/Words.h"
#include "driver/gate/impact/DefinedNames.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::hash_combine;
using llvm::StringRef;
using Tokens = llvm::ArrayRef<SourceToken>;

StringRef textAt(Tokens tokens, size_t at) { return at < tokens.size() ? tokens[at].text : ""; }

int bracketOf(StringRef text) {
  if (text.size() != 1) return 0;
  return StringRef("([{").contains(text) ? 1 : StringRef(")]}").contains(text) ? -1 : 0;
}

class Splitter {
 public:
  std::vector<Declaration> split(Tokens rest) && {
    while (!rest.empty()) {
      if (rest.front().text == "#" && rest.front().startsLine) {
        const size_t size =
            1 + rest.drop_front().take_until(std::mem_fn(&SourceToken::startsLine)).size();
        readDirective(rest.take_front(size), rest.drop_front(size));
        rest = rest.drop_front(size);
      } else {
        read(rest.front(), textAt(rest, 1));
        rest = rest.drop_front();
      }
    }
    isConfused_ |= depth_ != 0;
    finish();
    for (Declaration& declaration : found_)
      if (isConfused_ && !declaration.isMacro && !declaration.source) {
        declaration.isOpaque = declaration.hasCode = true;
        declaration.expands.reset();
      }
    return std::move(found_);
  }

 private:
  struct Condition {
    Declaration tests;  ///< Of this branch and those before it.
    int depth = 0;
  };

  Declaration start() const {
    Declaration declaration{.hash = llvm::hash_combine_range(namespaces_)};
    for (const Condition& condition : conditions_) {
      if (condition.tests.hash != 0)
        declaration.hash = hash_combine(declaration.hash, condition.tests.hash);
      llvm::append_range(declaration.uses, condition.tests.uses);
    }
    return declaration;
  }

  /// A macro may be defined anew between two declarations, so their place among those counts.
  void add(Declaration declaration) {
    for (const StringRef name : declaration.uses)
      if (const auto macro = redefinitions_.find(name); macro != redefinitions_.end())
        declaration.hash = hash_combine(declaration.hash, macro->second);
    found_.push_back(std::move(declaration));
  }

  void read(const SourceToken& token, StringRef next) {
    if (code_.empty()) {
      if (token.text == "}" && depth_ == 0) return closeNamespace();
      if (token.text == ";") return;
      pending_ = start();
    }
    code_.push_back(token);
    if (token.text == "{" && depth_ == 0 && opensNamespace()) return;
    depth_ += bracketOf(token.text);
    isConfused_ |= depth_ < 0;
    if (depth_ > 0) return;
    depth_ = 0;
    if (token.text == ";" ||
        (token.text == "}" && next != "," && next != "{" && !needsSemicolon(code_)))
      finish();
  }

  bool opensNamespace() {
    const size_t size = code_.size();
    const bool isLinkage = size >= 3 && code_[size - 3].text == "extern";
    const auto keyword =
        llvm::find_if(code_, [](const auto& each) { return each.text == "namespace"; });
    if (!isLinkage && keyword == code_.end()) return false;
    // Macros without a semicolon may come before it.
    const size_t first = isLinkage ? size - 3 : keyword - code_.begin();
    Declaration head;
    addTokens(Tokens(code_).drop_front(first), head);
    code_.resize(first);
    if (textAt(code_, 0) == "inline") code_.clear();
    finish();
    namespaces_.push_back(head.hash);
    return true;
  }

  void closeNamespace() {
    if (namespaces_.empty())
      isConfused_ = true;
    else
      namespaces_.pop_back();
  }

  void finish() {
    const std::vector<SourceToken> code = std::exchange(code_, {});
    const bool isPlain = !std::exchange(hasDirectives_, false);
    if (code.empty()) return;
    Declaration declaration = std::exchange(pending_, {});
    describeNames(code, declaration);
    const Tokens list = enumeratorsIn(code);
    if (isPlain && !list.empty()) {
      addEnumerators(list);
      addTokens(Tokens(code).take_front(list.begin() - code.data()), declaration);
      addTokens(Tokens(code).drop_front(list.end() - code.data()), declaration);
    } else {
      for (const SourceToken& token : list)
        if (token.isName) declaration.defines.push_back(token.text);
      addTokens(code, declaration);
    }
    add(std::move(declaration));
  }

  /// One more enumerator leaves the type as it was. Those after it count as changed only if that
  /// could move a limit: if they are small, or need another bit.
  void addEnumerators(Tokens list) {
    constexpr unsigned kSmall = 16;
    Tokens base;
    for (unsigned offset = 0; !list.empty(); ++offset) {
      int depth = 0;
      const Tokens item = list.take_until([&](const SourceToken& token) {
        return (depth += bracketOf(token.text)) == 0 && token.text == ",";
      });
      list = list.drop_front(std::min(item.size() + 1, list.size()));
      if (item.empty()) continue;
      if (item.size() > 1) std::tie(base, offset) = std::pair(item.drop_front(), 0);
      Declaration enumerator = start();
      enumerator.defines = {item.front().text};
      enumerator.isOpaque = textAt(item, 1) == "(";
      addTokens(base, enumerator);
      addTokens(item, enumerator);
      enumerator.hash =
          hash_combine(enumerator.hash, offset < kSmall ? offset : std::bit_floor(offset));
      add(std::move(enumerator));
    }
  }

  void readDirective(Tokens line, Tokens rest) {
    const StringRef kind = textAt(line, 1);
    if (!code_.empty()) {
      // Its place among the tokens counts too.
      pending_.hash = hash_combine(pending_.hash, code_.size());
      addTokens(line, pending_);
      hasDirectives_ = true;
    }
    if (kind.starts_with("if")) {
      const bool isGuard = kind == "ifndef" && found_.empty() && textAt(rest, 1) == "define" &&
                           textAt(rest, 2) == textAt(line, 2) && rest.size() > 3 &&
                           rest[3].startsLine;
      conditions_.push_back({{}, depth_});
      if (!isGuard) addTokens(line, conditions_.back().tests);
    } else if (kind.starts_with("el") && !conditions_.empty()) {
      addTokens(line, conditions_.back().tests);
      depth_ = conditions_.back().depth;
    } else if (kind == "endif" && !conditions_.empty()) {
      conditions_.pop_back();
    } else if (kind == "define" || kind == "undef") {
      readMacro(line);
    } else if (kind.starts_with("include") || kind == "import" || kind == "embed") {
      readInclude(line);
    } else if (kind == "pragma" &&
               (textAt(line, 2) == "pack" || textAt(line, 2).ends_with("_macro"))) {
      Declaration pragma = start();
      addTokens(line, pragma);
      pragma.isOpaque = true;
      namespaces_.insert(namespaces_.begin(), pragma.hash);  // It bears on all that follows.
      add(std::move(pragma));
    }
  }

  static std::optional<std::vector<StringRef>> namesDefinedBy(Tokens macro) {
    Tokens body = macro.drop_front(std::min<size_t>(3, macro.size()));
    Tokens parameters;
    if (textAt(body, 0) == "(" && body.front().text.begin() == macro[2].text.end()) {
      parameters = body.take_until([](const SourceToken& token) { return token.text == ")"; });
      body = body.drop_front(std::min(parameters.size() + 1, body.size()));
    }
    std::vector<StringRef> names;
    for (const Declaration& declaration : Splitter().split(body)) {
      if (declaration.isOpaque) return std::nullopt;
      for (const StringRef name : declaration.defines)
        names.push_back(
            llvm::any_of(parameters, [&](const SourceToken& each) { return each.text == name; })
                ? "*"
                : name);
    }
    // What an argument brings along is unknown.
    if (llvm::any_of(body, [](const SourceToken& token) { return token.text == "__VA_ARGS__"; }) &&
        names.empty())
      return std::nullopt;
    return names;
  }

  void readMacro(Tokens line) {
    const StringRef name = textAt(line, 2);
    Declaration macro = start();
    addTokens(line, macro);
    macro.hash = hash_combine(macro.hash, textAt(line, 3).begin() == name.end());
    macro.defines = {name};
    macro.isMacro = true;
    macro.pastes = llvm::any_of(line, [](const SourceToken& token) { return token.text == "##"; });
    if (!macro.pastes) macro.definesWhenUsed = namesDefinedBy(line);
    const size_t hash = macro.hash;
    add(std::move(macro));
    redefinitions_[name] = hash;
  }

  void readInclude(Tokens line) {
    if (line.size() < 3) return;
    const StringRef spelled(line[2].text.begin(), line.back().text.end() - line[2].text.begin());
    Declaration include = start();
    include.lines = {line.front().line, line.back().line};
    include.hash = hash_combine(include.hash, spelled);
    include.isQuoted = spelled.starts_with('"');
    include.isInner = depth_ > 0;
    const StringRef header =
        spelled.drop_front().take_until([](char c) { return c == '"' || c == '>'; });
    if (line[2].isName) addTokens(line, include);
    include.isOpaque = line[2].isName;
    include.source = (line[2].isName ? StringRef(kAnyHeader) : header).str();
    if (include.isInner) {
      pending_.uses.push_back(nameOfHeader(header));
      pending_.isOpaque |= include.isOpaque;
    }
    if (line[2].isName || !header.empty()) add(std::move(include));
  }

  std::vector<Declaration> found_;
  std::vector<size_t> namespaces_;
  std::vector<Condition> conditions_;
  llvm::StringMap<size_t> redefinitions_;
  std::vector<SourceToken> code_;  ///< Of the declaration that is being read.
  Declaration pending_;
  bool hasDirectives_ = false;
  int depth_ = 0;
  bool isConfused_ = false;  ///< The brackets do not match, as when macros hold some.
};

}  // namespace

StringRef nameOfHeader(StringRef path) { return llvm::sys::path::filename(path); }

void addTokens(Tokens tokens, Declaration& declaration) {
  for (const SourceToken& token : tokens) {
    LineRange& lines = declaration.lines;
    lines = {lines.first ? std::min(lines.first, token.line) : token.line,
             std::max(lines.last, token.line)};
    // A formatter may split a string into several.
    if (token.text.size() > 2 && token.text.starts_with('"'))
      for (const char letter : token.text.drop_front().drop_back())
        declaration.hash = hash_combine(declaration.hash, letter);
    else
      declaration.hash = hash_combine(declaration.hash, token.text);
    // A binding names its function in a string.
    const StringRef word = token.text.ltrim("\"'").take_while(isWordLetter);
    if (!word.empty()) declaration.uses.push_back(token.isName ? token.text : word);
  }
}

std::vector<Declaration> declarationsOfC(Tokens tokens) { return Splitter().split(tokens); }

}  // namespace widthlint
