#include "driver/project/Skim.h"

#include "driver/parse/SourceTokens.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;

/// A prototype has a type and a name before its parameters, and a macro's use has only a name.
bool isPrototype(llvm::ArrayRef<StringRef> tokens) {
  const auto* open = llvm::find(tokens, "(");
  return open - tokens.begin() >= 2 && open != tokens.end() && tokens.back() == ")" &&
         llvm::count(tokens, "(") == 1 && llvm::any_of(open[-1], llvm::isLower) &&
         !llvm::is_contained(tokens, "template") && !llvm::is_contained(tokens, "extern");
}

}  // namespace

bool definesNoFunction(const std::string& text) {
  std::vector<SourceToken> tokens = tokensOfC(text);
  takeDirectives(tokens);
  std::vector<StringRef> statement;
  for (const SourceToken& token : tokens) {
    // A string may hold a kernel.
    if (token.text.contains('{')) return false;
    if (token.text != ";")
      statement.push_back(token.text);
    else if (!statement.empty() && !isPrototype(std::exchange(statement, {})))
      return false;
  }
  return statement.empty() || isPrototype(statement);
}

}  // namespace widthlint
