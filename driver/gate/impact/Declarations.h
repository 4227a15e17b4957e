#pragma once

// Splits a file into its top-level declarations, each with the names that it defines and uses. As
// in an incremental compiler's name hashing, a change can then reach only the declarations that use
// a changed name, at any depth. Nothing is preprocessed, so this holds for every build, and in
// doubt a declaration defines more.

#include <string>

#include "checks/model/Origin.h"
#include "driver/parse/SourceTokens.h"
#include "llvm/ADT/ArrayRef.h"

namespace widthlint {

/// The `source` of an `#include` whose header a macro gives.
inline constexpr llvm::StringLiteral kAnyHeader = "*";

struct Declaration {
  LineRange lines;
  /// Of its tokens, the namespaces and conditions around it, and the comments that widthlint reads.
  size_t hash = 0;
  std::vector<llvm::StringRef> defines;
  std::vector<llvm::StringRef> uses;       ///< With numbers, and the first word of each string.
  bool isOpaque = false;                   ///< It may define any name.
  bool hasCode = false;                    ///< It may define, instantiate or store a function.
  std::optional<llvm::StringRef> expands;  ///< The macro whose use is all that makes it opaque.
  /// For a macro: what its body would define, with "*" for any parameter. None if that may be
  /// anything.
  std::optional<std::vector<llvm::StringRef>> definesWhenUsed;
  bool isMacro = false;
  bool pastes = false;  ///< A macro with `##`.
  /// The header of an `#include`, or the module of a Python import, with the
  /// name that is taken from it in `uses`, or none for the module itself.
  std::optional<std::string> source;
  bool isQuoted = false;
  bool isInner = false;  ///< An `#include` within another declaration, which uses its `source`.
};

/// What stands for all that an included file holds, among the `uses`: its name without folders.
llvm::StringRef nameOfHeader(llvm::StringRef path);

std::vector<Declaration> declarationsOfC(llvm::ArrayRef<SourceToken> tokens);
std::vector<Declaration> declarationsOfPython(llvm::ArrayRef<SourceToken> tokens);

/// Adds the tokens to the declaration's lines, hash and uses.
void addTokens(llvm::ArrayRef<SourceToken> tokens, Declaration& declaration);

}  // namespace widthlint
