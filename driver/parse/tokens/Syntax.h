#pragma once

#include "driver/parse/tokens/Outline.h"

// What the tokens around a name say about it, whatever it means.
namespace widthlint {

/// A name with its qualifiers and template arguments.
struct NameSpan {
  Outline::Index first = 0;
  Outline::Index last = 0;  ///< Its last identifier.
  Outline::Index next = 0;  ///< The token after it, or a `>>` that it shares with an outer name.
};

NameSpan readName(const Outline& code, Outline::Index first);

/// Whether a name begins at `at`, and is neither a member access nor the rest of a longer name.
bool startsName(const Outline& code, Outline::Index at);

/// Whether the identifier is a macro after a whole parameter, as in `float* x MORE_PARAMETERS)`.
bool endsParameter(const Outline& code, Outline::Index at);

/// Whether the identifier is a variable, parameter, function or enumerator being declared.
bool isDeclarator(const Outline& code, Outline::Index at);

/// Whether the square bracket opens the names of a structured binding.
bool opensBindings(const Outline& code, Outline::Index at);

/// Whether the name is the `T` of `enum class E : T`.
bool isUnderlyingType(const Outline& code, const NameSpan& name);

enum class Role : uint8_t {
  Value,
  Type,
  Either,  ///< A whole template argument, or the operand of `sizeof`.
};

Role roleOf(const Outline& code, const NameSpan& name);

}  // namespace widthlint
