#include "driver/project/SourceIndex.h"

#include "checks/config/Words.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::StringRef;

using Tokens = llvm::ArrayRef<SourceToken>;

bool startsWith(Tokens tokens, StringRef text) {
  return !tokens.empty() && tokens.front().text == text;
}

/// Drops a leading pair of brackets with all that is between them.
bool skipBrackets(Tokens& tokens, char open, char close) {
  // A comparison opens an angle bracket that nothing closes.
  constexpr size_t kLongestList = 2048;
  const auto count = [](StringRef token, char bracket) {
    return token.find_first_not_of(bracket) == StringRef::npos ? std::ssize(token) : 0;
  };
  ptrdiff_t depth = 0;
  for (const auto [at, token] : llvm::enumerate(tokens.take_front(kLongestList))) {
    depth += count(token.text, open) - count(token.text, close);
    if (token.text == ";" || (at == 0 && depth <= 0)) return false;
    if (depth > 0) continue;
    tokens = tokens.drop_front(at + 1);
    return true;
  }
  return false;
}

bool endsInType(Tokens before) {
  return !before.empty() && before.back().isName &&
         !llvm::is_contained({"return", "else", "do", "throw"}, before.back().text);
}

/// `float* f(x);` and `__launch_bounds__(32) f(x);`, but also `b * f(x);`.
bool mayEndInType(Tokens before) {
  if (before.empty() || endsInType(before)) return !before.empty();
  const auto lineHas = [&](StringRef part) {
    for (const SourceToken& token : llvm::reverse(before)) {
      if (token.text.contains(part)) return true;
      if (token.startsLine || token.text == ";") break;
    }
    return false;
  };
  const StringRef last = before.back().text;
  if (last == ")") return lineHas("__");
  return llvm::is_contained({"*", "&", "&&", ">", ">>"}, last) && !lineHas("=");
}

/// Drops the `a::b::` before a name.
Tokens withoutScopes(Tokens before) {
  while (before.size() > 1 && before.back().text == "::" && before.drop_back().back().isName &&
         before.drop_back().back().text != "return")
    before = before.drop_back(2);
  return before;
}

/// Whether the name of a function that is being defined may come next.
bool mayStartHead(Tokens before) {
  before = withoutScopes(before);
  return before.empty() || endsInType(before) ||
         llvm::is_contained({";", "{", "}", "::"}, before.back().text);
}

/// Drops what follows a function's name up to its body. False if there are no parentheses.
bool skipParameters(Tokens& tokens) {
  skipBrackets(tokens, '<', '>');
  if (!skipBrackets(tokens, '(', ')')) return false;
  for (const StringRef qualifier : {"const", "noexcept", "override"})
    if (startsWith(tokens, qualifier)) tokens = tokens.drop_front();
  return true;
}

/// Of the name at `at`. The end of the tokens counts as a semicolon.
void classify(Tokens tokens, size_t at, SourceIndex::Mention& mention) {
  const Tokens before = tokens.take_front(at);
  Tokens after = tokens.drop_front(at + 1);
  if (!skipParameters(after)) {
    mention.isUse = true;
    return;
  }
  if (startsWith(after, "{")) {
    mention.isDefinition = true;
    return;
  }
  const bool ends = after.empty() || startsWith(after, ";");
  // Not so in `c ? f(x) : y` and in `f(x)->y`.
  mention.isDefinition |=
      (startsWith(after, ":") || startsWith(after, "->")) && mayStartHead(before);
  mention.isPrototype |= ends && mayEndInType(before);
  mention.isUse |= !ends || !endsInType(before);
}

}  // namespace

SourceIndex::Mention& SourceIndex::mention(StringRef word) {
  std::vector<Mention>& all = mentions_[word];
  const auto file = static_cast<unsigned>(fileNames_.size() - 1);
  if (all.empty() || all.back().file != file) all.push_back({file});
  return all.back();
}

void SourceIndex::addMacro(Tokens definition) {
  const StringRef macro = definition.front().text;
  Tokens body = definition.drop_front();
  if (startsWith(body, "(") && body.front().text.begin() == macro.end())
    skipBrackets(body, '(', ')');
  for (const auto [at, token] : llvm::enumerate(body)) {
    Mention mention;
    if (token.isName) classify(body, at, mention);
    Tokens after = body.drop_front(at + 1);
    // Logging and checking macros only call the names that they hold.
    Role role = Role::Uses;
    if (token.isName && (mention.isDefinition || mention.isPrototype || !startsWith(after, "(")))
      role = Role::MayDeclare;
    else if (token.isName && (!skipParameters(after) || after.empty() || after.front().isName))
      role = Role::EndsWith;
    forEachWord(token.text, [&](StringRef word) { macrosWith_[word].emplace(macro.str(), role); });
  }
}

void SourceIndex::addC(const std::string& text) {
  std::vector<SourceToken> code = tokensOfC(text);
  for (const Tokens directive : takeDirectives(code)) {
    if (directive.size() < 2) continue;
    if (directive.front().text.starts_with("include")) {
      const StringRef header(directive[1].text.begin(),
                             directive.back().text.end() - directive[1].text.begin());
      includers_[llvm::sys::path::filename(header.trim("\"<> \t"))].push_back(fileNames_.size() -
                                                                              1);
    } else if (startsWith(directive, "define")) {
      addMacro(directive.drop_front());
    } else if (!llvm::is_contained({"ifdef", "ifndef", "undef"}, directive.front().text)) {
      for (const SourceToken& token : directive.drop_front())
        if (token.isName) mention(token.text).isUse = true;
    }
  }
  for (const auto [at, token] : llvm::enumerate(code)) {
    if (token.isName)
      classify(code, at, mention(token.text));
    else if (token.text.ends_with("\""))
      forEachWord(token.text, [&](StringRef word) { mention(word).isUse = true; });
  }
}

void SourceIndex::add(StringRef path, const std::string& text) {
  fileNames_.push_back(llvm::sys::path::filename(path).str());
  if (path.ends_with(".py"))
    forEachWord(text, [&](StringRef word) { mention(word).isUse = true; });
  else
    addC(text);
}

std::vector<SourceIndex::Mention> SourceIndex::mentionsOf(StringRef name) const {
  std::map<unsigned, Mention> byFile;
  // The name and the macros that lead to it, with what each does with the name.
  std::vector<std::pair<std::string, Role>> words{{name.str(), Role::EndsWith}};
  for (size_t next = 0; next < words.size(); ++next) {
    const auto [word, role] = words[next];
    const auto declares = [&](bool looksSo) {
      return role == Role::MayDeclare || (role == Role::EndsWith && looksSo);
    };
    if (const auto found = mentions_.find(word); found != mentions_.end())
      for (const Mention& each : found->second) {
        Mention& sum = byFile.try_emplace(each.file, Mention{each.file}).first->second;
        sum.isUse |= next > 0 || each.isUse;
        sum.isPrototype |= declares(each.isPrototype);
        sum.isDefinition |= declares(each.isDefinition);
      }
    if (const auto macros = macrosWith_.find(word); macros != macrosWith_.end())
      for (const auto& [macro, ofWord] : macros->second)
        if (const std::pair outer(macro, role == Role::EndsWith ? ofWord : role);
            !llvm::is_contained(words, outer))
          words.push_back(outer);
  }
  const auto all = llvm::make_second_range(byFile);
  return {all.begin(), all.end()};
}

std::set<unsigned> SourceIndex::includersOf(StringRef path) const {
  std::set<unsigned> files;
  for (std::vector<StringRef> open{llvm::sys::path::filename(path)}; !open.empty();) {
    const auto found = includers_.find(open.back());
    open.pop_back();
    if (found == includers_.end()) continue;
    for (const unsigned file : found->second)
      if (files.insert(file).second) open.emplace_back(fileNames_[file]);
  }
  return files;
}

}  // namespace widthlint
