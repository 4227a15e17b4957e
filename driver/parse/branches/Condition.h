#pragma once

#include <optional>

#include "driver/parse/branches/Lexemes.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace widthlint {

struct Macro {
  std::vector<Lexeme> body;
  bool takesArguments = false;
  std::vector<llvm::StringRef> parameters;
};

/// Reads what follows the name in a `#define`.
Macro readMacro(const Lexeme& name, Lexemes rest);

/// Null for a name that is not defined.
using MacroTable = llvm::function_ref<const Macro*(llvm::StringRef name)>;

/// The value of an integer literal.
std::optional<int64_t> valueOf(const Lexeme& lexeme);

/// Evaluates the condition of an `#if`. A call of what is no macro that takes arguments, such as
/// `__has_include(<x>)`, gives `callResult`.
bool holds(Lexemes condition, MacroTable macros, bool callResult);

}  // namespace widthlint
