#pragma once

// A kernel in a string is parsed from a *mirror* of its host file: a text of the same length, in
// which all but the string's content is blank. Lines, columns and the offsets of edits are then
// those of the host file, and nothing has to be mapped back.

#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint::strings {

/// The content of one string literal, by its offsets in the host file.
struct Literal {
  /// How the host fills it in. `$name` and `%(name)s` are placeholders in any literal.
  enum class Format { None, Braces, Percent };

  size_t begin = 0;
  size_t end = 0;
  bool isRaw = false;
  bool isMultiline = false;  ///< A line break may stand in it as it is.
  bool followsHole = false;  ///< The host puts unknown text before it.
  Format format = Format::None;

  llvm::StringRef in(llvm::StringRef source) const { return source.slice(begin, end); }
};

using Literals = std::vector<Literal>;

/// Each run of adjacent literals in C or C++, and each braced list of lines. A NUL byte must follow
/// `source`.
std::vector<Literals> literalsOfC(llvm::StringRef source);

/// The adjacent literals between two offsets. Empty if there is something else.
Literals literalsOfPython(llvm::StringRef source, size_t begin, size_t end);

struct Mirror {
  std::string text;       ///< A placeholder has become a name of its length.
  bool hasHoles = false;  ///< Whole lines are filled in.
  /// False if brackets stay open, statements are filled in, or a directive shares its line.
  bool isWhole = true;
};

/// `literals` are in the order of the file.
Mirror mirrorOf(llvm::StringRef source, llvm::ArrayRef<Literal> literals);

}  // namespace widthlint::strings
