#pragma once

// One way to repair a set of chains: the declarations that change, and the casts that are written.

#include "checks/repair/Patch.h"
#include "checks/repair/Signs.h"

namespace widthlint::repair {

/// What a repair is free to choose. Several are tried, and the one with the fewest casts wins.
struct Choices {
  enum class Sign { AsWritten, Signed, Unsigned };
  Sign sign = Sign::AsWritten;  ///< For what was unsigned.
  /// Also widen what a reviewer would, though the chains do not need it.
  bool isGenerous = true;
  /// A template's own index type, to be written in the place of a fixed one.
  const clang::NamedDecl* indexType = nullptr;
  llvm::SetVector<const clang::DeclaratorDecl*> further;  ///< Beside those of the chains.
};

class Plan {
 public:
  Plan(const Source& source, const Choices& choices)
      : source(source), choices(choices), widths(source), signs(source, widths), patch(source) {}

  /// The 64-bit type that takes the place of `type`.
  Width widthFor(std::optional<IntType> type) const;
  /// Its name, for the text at `location`.
  std::string nameOf(Width width, clang::SourceLocation location) const;

  void widen(const clang::DeclaratorDecl* declaration, Width width);
  /// Asks for another plan, in which the declaration changes from the start.
  void want(const clang::ValueDecl* declaration);
  void cast(const clang::Expr* expression, Width width);
  /// The same where only a use needs it.
  void adaptSign(const clang::Expr* expression, Width width);
  /// An `auto` variable grows with its initializer, with no edit.
  void follow(const clang::VarDecl* variable) { followers.insert(variable); }
  /// Gives an expression that has grown the type, and so the value, that it had.
  void keepNarrow(const clang::Expr* expression);
  /// Casts to `type`, which has fewer than 64 bits.
  void castNarrow(const clang::Expr* expression, clang::QualType type);

  /// The uses in these expressions have to be checked.
  void touch(const clang::Expr* expression);
  void touch(const Usage& usage);

  bool isStep(const clang::Expr* expression) const {
    return steps.contains(source.macros.placeOf(bare(expression)));
  }
  bool isSink(const clang::Expr* expression) const {
    return sinks.contains(source.macros.placeOf(bare(expression)));
  }
  std::string quote(const clang::Expr* expression) const;

  const Source& source;
  const Choices& choices;
  Widths widths;
  Signs signs;
  Patch patch;
  llvm::DenseSet<Place> steps;  ///< The chains' operations and truncations.
  llvm::DenseSet<Place> sinks;  ///< Those that take 64 bits.
  std::vector<const clang::DeclaratorDecl*> declarations;
  llvm::SetVector<const clang::DeclaratorDecl*> wanted;
  llvm::SetVector<const clang::VarDecl*> followers;
  llvm::SetVector<const Root*> roots;
  unsigned casts = 0;
  unsigned adaptations = 0;  ///< The casts among those that only adapt a use.
  unsigned mixedSigns = 0;   ///< Operations on a signed and an unsigned 64-bit operand.
  bool wasGenerous = false;

 private:
  /// The expression with or without its parentheses, whichever a cast is best put around.
  const clang::Expr* editableForm(const clang::Expr* expression) const;
  /// Whether a cast to `width` is right for every instantiation and expansion of the expression.
  bool admitsCast(const clang::Expr* expression, Width width);
};

}  // namespace widthlint::repair
