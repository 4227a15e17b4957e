#pragma once

#include <string>

#include "driver/parse/branches/Condition.h"

namespace widthlint {

/// One inclusion of a file of the project, as a pass saw it.
struct Inclusion {
  llvm::StringRef text;  ///< A NUL byte follows it.
  int includer = -1;
  unsigned includedAt = 0;  ///< An offset into the includer, or 0 if a flag includes the file.
  std::vector<std::pair<unsigned, unsigned>> skipped;  ///< Ranges of offsets.

  bool skips(unsigned offset) const;
};

/// The text between one directive of an `#if` and the next.
struct Branch {
  int parent = -1;
  int previous = -1;  ///< In the same `#if`.
  int first = 0;      ///< Of the same `#if`.
  std::vector<Lexeme> condition;
  bool isInMainFile = false;
  int inclusion = 0;       ///< The one that it is in.
  bool wasTaken = true;    ///< In the pass that the directives come from.
  unsigned offset = 0;     ///< Of its first token.
  size_t firstLexeme = 0;  ///< In `Directives::code`.
  unsigned line = 1;       ///< Of its directive.
  unsigned lastLine = 1;
  llvm::StringRef directive;  ///< Its first line.
  /// The `#else` that an `#ifndef NDEBUG` lacks: release builds, which drop its tests. Its place is
  /// that of the written branch.
  bool isImplied = false;

  bool isTakenIn(const Inclusion& file) const { return file.skips(offset) == isImplied; }
};

struct Directive {
  enum class Kind : uint8_t { Branch, Define, Undefine, Error };

  Kind kind = Kind::Branch;
  int branch = 0;  ///< The one that it opens, or else the one around it.
  llvm::StringRef name;
  Macro macro;
  bool isDefault = false;  ///< It stands alone under `#ifndef NAME`, so a build may set another.
};

/// The directives of a main file and of the project's headers that it includes, as one program.
struct Directives {
  /// The first inclusion is the main file. The texts must outlive the result.
  Directives(llvm::ArrayRef<Inclusion> inclusions, const clang::LangOptions& language);

  std::vector<Directive> all;
  std::vector<Branch> branches;  ///< The first is the whole main file.
  /// The main file without its directives, and the branch that each of its tokens is in.
  std::vector<Lexeme> code;
  std::vector<int> branchOfCode;
  std::vector<Lexeme> namesInHeaders;
};

}  // namespace widthlint
