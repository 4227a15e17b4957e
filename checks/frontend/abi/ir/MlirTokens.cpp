#include "checks/frontend/abi/ir/MlirTokens.h"

#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

constexpr llvm::StringLiteral kOpeners = "([{";
constexpr llvm::StringLiteral kClosers = ")]}";
constexpr llvm::StringLiteral kSigils = "%@!#^";

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$'; }

/// The length of the token that starts `text`, or 0 for a string that does not end.
size_t tokenLength(llvm::StringRef text) {
  if (text.starts_with("->")) return 2;
  const size_t start = kSigils.contains(text.front()) ? 1 : 0;
  if (!text.substr(start).starts_with("\""))
    return std::max<size_t>(1, start + text.substr(start).take_while(isWordCharacter).size());
  for (size_t index = start + 1; index < text.size() && text[index] != '\n'; ++index) {
    if (text[index] == '"') return index + 1;
    if (text[index] == '\\') ++index;
  }
  return 0;
}

llvm::Error pairBrackets(llvm::MemoryBufferRef module, std::vector<MlirToken>& tokens) {
  std::vector<size_t> open;
  for (size_t index = 0; index + 1 < tokens.size(); ++index) {
    const MlirToken& token = tokens[index];
    if (kOpeners.contains(token.text.front())) open.push_back(index);
    const size_t kind = kClosers.find(token.text.front());
    if (kind == llvm::StringRef::npos) continue;
    if (open.empty() || tokens[open.back()].text.front() != kOpeners[kind])
      return mlirError(module, token, "this '" + token.text + "' closes nothing");
    tokens[open.back()].closer = index;
    open.pop_back();
  }
  if (open.empty()) return llvm::Error::success();
  const MlirToken& last = tokens[open.back()];
  return mlirError(module, last, "this '" + last.text + "' is never closed; is the file cut off?");
}

}  // namespace

llvm::Error mlirError(llvm::MemoryBufferRef module, const MlirToken& at, const llvm::Twine& why) {
  return llvm::createStringError(module.getBufferIdentifier() + ":" + llvm::Twine(at.line) + ":" +
                                 llvm::Twine(at.column) + ": cannot read this MLIR: " + why);
}

llvm::Expected<std::vector<MlirToken>> tokenizeMlir(llvm::MemoryBufferRef module) {
  std::vector<MlirToken> tokens;
  MlirToken next{.line = 1, .column = 1};
  llvm::StringRef rest = module.getBuffer();
  if (rest.starts_with("ML\xEFR"))
    return mlirError(module, next, "it is bytecode; print it as text, for example with mlir-opt");
  while (!rest.empty()) {
    size_t length = 1;
    if (rest.front() == '\n') {
      ++next.line;
      next.column = 0;
    } else if (rest.starts_with("//")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (!llvm::isSpace(rest.front())) {
      if (!llvm::isPrint(rest.front()))
        return mlirError(module, next, "stray byte 0x" + llvm::toHex(rest.take_front()));
      length = tokenLength(rest);
      if (length == 0) return mlirError(module, next, "this string does not end");
      tokens.push_back({rest.take_front(length), next.line, next.column});
    }
    next.column += length;
    rest = rest.drop_front(length);
  }
  tokens.push_back(next);
  if (llvm::Error error = pairBrackets(module, tokens)) return error;
  return tokens;
}

}  // namespace widthlint
