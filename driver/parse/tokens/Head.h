#pragma once

#include "driver/parse/tokens/Outline.h"

namespace widthlint {

/// What a declaration of a namespace or class declares, as far as its first tokens tell.
struct Head {
  enum class Kind : uint8_t { Other, Function, Operator, Class, Alias, Variable, Assertion };

  Kind kind = Kind::Other;
  Outline::Index name = 0;
  Outline::Index parameters = 0;  ///< A function's opening parenthesis.
  /// The colon after which a class lists its bases, or a constructor its initializers.
  Outline::Index colon = 0;
  bool isQualified = false;  ///< It defines a member outside its class.

  bool isFunction() const { return kind == Kind::Function || kind == Kind::Operator; }
};

/// One for each of `code.declarations()`.
std::vector<Head> readHeads(const Outline& code);

/// Whether a member function is marked `override` or `final`.
bool overrides(const Outline& code, const Outline::Declaration& function);

/// Whether `__attribute__((name))` is among the tokens from `first` up to `end`.
bool hasAttribute(const Outline& code, Outline::Index first, Outline::Index end,
                  llvm::StringRef name);

}  // namespace widthlint
