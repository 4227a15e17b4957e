// Switches a build's macros on and off as the preprocessor enters and leaves the project's files.
// No text changes, so places and the offsets of fixes are those of the files on disk.

#include "driver/parse/Overrides.h"

#include "clang/Lex/Preprocessor.h"

namespace widthlint {

Overrides::Overrides(clang::Preprocessor& preprocessor, const Switches& switches)
    : preprocessor_(preprocessor) {
  for (const auto& [name, choice] : switches) overrides_.push_back(make(name, choice));
}

Overrides::Override Overrides::make(llvm::StringRef name, const Switch& choice) const {
  Override made{preprocessor_.getIdentifierInfo(name)};
  if (choice.kind == Switch::Kind::Undefined) return made;
  clang::Token body;
  body.startToken();
  if (choice.kind == Switch::Kind::Defined) {
    // It stands for itself, so code that uses it sees an unknown name.
    preprocessor_.CreateString(name, body);
    body.setKind(clang::tok::identifier);
    body.setIdentifierInfo(made.name);
  } else {
    body.setKind(clang::tok::numeric_constant);
    preprocessor_.CreateString(std::to_string(choice.value), body);
    if (choice.isInvented) made.inventedText = body.getLiteralData();
  }
  llvm::BumpPtrAllocator& memory = preprocessor_.getPreprocessorAllocator();
  made.inactive = preprocessor_.AllocateMacroInfo(body.getLocation());
  made.inactive->setDefinitionEndLoc(body.getLocation());
  made.inactive->setTokens(body, memory);
  if (choice.kind == Switch::Kind::Call) {
    made.inactive->setIsFunctionLike();
    made.inactive->setIsC99Varargs();
    made.inactive->setParameterList(preprocessor_.getIdentifierInfo("__VA_ARGS__"), memory);
  }
  return made;
}

void Overrides::enter(bool isProjectFile) {
  if (std::exchange(areActive_, isProjectFile) == isProjectFile) return;
  const clang::SourceManager& sources = preprocessor_.getSourceManager();
  const clang::SourceLocation place = sources.getLocForStartOfFile(sources.getMainFileID());
  for (Override& macro : overrides_) {
    clang::MacroInfo* next = std::exchange(macro.inactive, preprocessor_.getMacroInfo(macro.name));
    if (next)
      preprocessor_.appendDefMacroDirective(macro.name, next);
    else if (macro.inactive)
      preprocessor_.appendMacroDirective(macro.name, new (preprocessor_.getPreprocessorAllocator())
                                                         clang::UndefMacroDirective(place));
  }
}

void Overrides::hideInvented(clang::Token& token) const {
  if (token.isNot(clang::tok::numeric_constant)) return;
  for (const Override& macro : overrides_) {
    if (!macro.inventedText || macro.inventedText != token.getLiteralData()) continue;
    token.setKind(clang::tok::identifier);
    return token.setIdentifierInfo(macro.name);
  }
}

}  // namespace widthlint
