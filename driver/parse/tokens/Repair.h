#pragma once

#include <set>

#include "driver/parse/tokens/Outline.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class Preprocessor;
}

namespace widthlint {

/// A dependent type, which the parser must declare. Clang checks nothing that is named through
/// such a type, and keeps all of it in the AST, so that is where unknown names are put.
constexpr llvm::StringLiteral kUnknownScope = "__widthlint_unknown";

/// A class that puts up with any use. It replaces dependent types in the fields of plain classes.
constexpr llvm::StringLiteral kOpaqueType = "__widthlint_opaque";

/// What the compiler's errors showed about tokens, in earlier passes over the same stream.
struct Corrections {
  std::set<Outline::Index> undeclared;
  std::set<Outline::Index> misread;     ///< Taken for a type and meant as a value, or the reverse.
  std::multiset<Outline::Index> fatal;  ///< Clang crashed on the code that ends here.
};

struct RepairOptions {
  bool isCxx = true;
  llvm::StringRef earlierNames;  ///< The summary of a preamble.
  const Corrections& corrections;
  /// Whether a name that seems undeclared is to be treated so without the compiler's word.
  llvm::function_ref<bool(llvm::StringRef name)> trustsGuess;
};

struct Repaired {
  std::vector<clang::Token> tokens;
  bool hasUnknownNames = false;
  bool lacksStandardName = false;  ///< One of them may belong to namespace `std`.
  bool doubted = false;            ///< Some guess was not trusted.
  /// Unknown names for the parser to declare: as integers of unknown value, and (in C, which has no
  /// scopes to name them through) as variables of the unknown type, and as types.
  std::set<std::string> constants;
  std::set<std::string> variables;
  std::set<std::string> types;
  std::set<std::string> integerTypes;  ///< Likewise, those of StandardIntegers.h.
};

/// Rewrites the project's uses of undeclared names, so that the statements around them parse.
Repaired repair(const Outline& code, clang::Preprocessor& preprocessor,
                const RepairOptions& options);

}  // namespace widthlint
