#pragma once

#include <vector>

#include "driver/parse/branches/Switches.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class IdentifierInfo;
class MacroInfo;
class Preprocessor;
class Token;
}  // namespace clang

namespace widthlint {

/// Sets the macros of another build for the project's files only. Third-party headers keep their
/// own, so `_WIN32` does not break the C library, and a precompiled preamble still serves.
class Overrides {
 public:
  Overrides(clang::Preprocessor& preprocessor, const Switches& switches);

  /// To be called whenever the preprocessor moves to another file.
  void enter(bool isProjectFile);

  /// Turns an invented value back into the name of its macro, which nothing then declares.
  void hideInvented(clang::Token& token) const;

 private:
  struct Override {
    clang::IdentifierInfo* name = nullptr;
    clang::MacroInfo* inactive = nullptr;  ///< Its definition on the other side, or null.
    const char* inventedText = nullptr;
  };

  Override make(llvm::StringRef name, const Switch& choice) const;

  clang::Preprocessor& preprocessor_;
  std::vector<Override> overrides_;
  bool areActive_ = false;
};

}  // namespace widthlint
