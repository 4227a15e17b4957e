#include "driver/gate/impact/DefinedNames.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using Tokens = llvm::ArrayRef<SourceToken>;

bool isAmong(StringRef text, std::initializer_list<StringRef> words) {
  return llvm::is_contained(words, text);
}

/// Keywords and attributes that may stand where a declared name does.
bool isReserved(StringRef name) {
  return (name.starts_with("__") && name.ends_with("__")) ||
         isAmong(name,
                 {"alignas",  "auto",     "bool",  "char",      "class",    "const", "decltype",
                  "double",   "enum",     "final", "float",     "int",      "long",  "noexcept",
                  "override", "requires", "short", "struct",    "template", "throw", "try",
                  "union",    "unsigned", "void",  "__declspec"});
}

bool looksLikeMacro(StringRef name) { return llvm::none_of(name, llvm::isLower); }

/// The tokens outside all brackets and template arguments. Of a pair of brackets, the first stays.
std::vector<const SourceToken*> outermost(Tokens code) {
  std::vector<const SourceToken*> tokens;
  int depth = 0;
  int angles = 0;
  bool isInValue = false;  // Where `<` may compare.
  for (const SourceToken& token : code) {
    const StringRef text = token.text;
    const bool followsName = !tokens.empty() && tokens.back() == &token - 1 &&
                             tokens.back()->isName && tokens.back()->text != "operator";
    if (depth == 0 && text == "<" && !isInValue &&
        (angles > 0 ? (&token - 1)->isName : followsName)) {
      ++angles;
    } else if (depth == 0 && angles > 0 && (text == ">" || text == ">>")) {
      angles = std::max(angles - static_cast<int>(text.size()), 0);
    } else if (depth == 0 && angles == 0) {
      tokens.push_back(&token);
      isInValue = text == "=" || (isInValue && text != ",");
    }
    if (isAmong(text, {"(", "[", "{"})) ++depth;
    if (isAmong(text, {")", "]", "}"})) --depth;
  }
  return tokens;
}

/// No code names an operator, but some names the types that it takes.
void addOperandTypes(Tokens code, Declaration& declaration) {
  const Tokens head = code.take_until([](const SourceToken& token) { return token.text == "{"; });
  for (size_t at = 0; at + 1 < head.size(); ++at) {
    const StringRef name = head[at].text;
    if (head[at].isName && !isReserved(name) &&
        !isAmong(name, {"constexpr", "friend", "inline", "operator", "static", "typename"}) &&
        (head[at + 1].isName || isAmong(head[at + 1].text, {"&", "&&", "*", "<", "::", ",", ")"})))
      declaration.defines.push_back(name);
  }
  // A template may take any type.
  declaration.isOpaque |= code.front().text == "template";
}

bool holdsFunctionBody(Tokens code) {
  const Tokens rest = code.drop_until([](const SourceToken& token) { return token.text == ")"; });
  return llvm::any_of(rest, [](const SourceToken& token) { return token.text == "{"; });
}

}  // namespace

void describeNames(Tokens code, Declaration& declaration) {
  const StringRef first = code.front().text;
  const StringRef second = code.size() > 1 ? code[1].text : "";
  if (first == "static_assert" || first == "_Static_assert") return;
  std::vector<StringRef> names;
  bool isSkipping = false;  // In an initializer, a base clause or a trailing return type.
  bool hasValue = false;
  bool hasPlainFunction = false;
  const std::vector<const SourceToken*> tokens = outermost(code);
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    const SourceToken& token = *tokens[at];
    const StringRef next = tokens[at + 1]->text;
    if (token.text == "operator") addOperandTypes(code, declaration);
    hasValue |= token.text == "=";
    if (isAmong(token.text, {"=", ":", "->"})) isSkipping = true;
    if (token.text == "{" || (token.text == "," && hasValue)) isSkipping = false;
    if (isSkipping) continue;
    if (token.isName && !isReserved(token.text) && token.text != "operator" &&
        (isAmong(next, {"(", "=", ",", ";", "[", "{", ":", "final"}) ||
         next.starts_with("__attribute") || next == "__align__")) {
      names.push_back(token.text);
      hasPlainFunction |= next == "(" && !looksLikeMacro(token.text);
    }
    // `int (*name)(int)`
    const Tokens inner = code.drop_front(&token - code.begin());
    if (token.text == "(" && inner.size() > 2 && isAmong(inner[1].text, {"*", "&"}) &&
        inner[2].isName)
      names.push_back(inner[2].text);
  }
  if (hasPlainFunction) std::erase_if(names, looksLikeMacro);
  llvm::append_range(declaration.defines, names);
  const bool isMacroUse =
      code.front().isName && !isReserved(first) && (second == "(" || second == ";");
  declaration.isOpaque |= isMacroUse ||
                          (first == "using" && isAmong(second, {"namespace", "enum"})) ||
                          (declaration.defines.empty() && enumeratorsIn(code).empty());
  if (isMacroUse) {
    declaration.expands = first;
    std::erase(declaration.defines, first);
  }
  const bool isInstantiation = first == "template" && second != "<";
  const bool mayStoreFunction =
      hasValue && llvm::none_of(tokens, [](const SourceToken* token) {
        return isAmong(token->text, {"using", "namespace", "int", "size_t", "float"});
      });
  declaration.hasCode =
      declaration.isOpaque || isInstantiation || mayStoreFunction || holdsFunctionBody(code);
}

bool needsSemicolon(Tokens code) {
  bool isType = false;
  const SourceToken* previous = nullptr;
  for (const SourceToken* token : outermost(code)) {
    if (token->text == "operator") return false;
    if (token->text == "=" || token->text == "typedef") return true;
    if (token->text == "{") break;
    isType |= isAmong(token->text, {"struct", "class", "union", "enum"});
    // `struct tensor* make() {}`, but `struct ALIGNED(16) tile {}`
    if (token->text == "(" && previous && !isReserved(previous->text) &&
        !looksLikeMacro(previous->text))
      isType = false;
    previous = token;
  }
  return isType;
}

Tokens enumeratorsIn(Tokens code) {
  const Tokens head = code.take_until(
      [](const SourceToken& token) { return isAmong(token.text, {"{", "(", "="}); });
  if (head.size() == code.size() || code[head.size()].text != "{" ||
      llvm::none_of(head, [](const SourceToken& token) { return token.text == "enum"; }))
    return {};
  Tokens list = code.drop_front(head.size() + 1);
  while (!list.empty() && list.back().text != "}") list = list.drop_back();
  return list.empty() ? list : list.drop_back();
}

}  // namespace widthlint
