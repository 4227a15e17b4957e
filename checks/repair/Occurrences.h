#pragma once

// An edit changes a piece of text, and with it every instantiation and expansion of that text and
// every use of what it declares. This finds them all, in the project's part of one syntax tree.

#include <deque>
#include <unordered_map>

#include "checks/repair/Macros.h"
#include "checks/repair/Syntax.h"
#include "llvm/ADT/DenseSet.h"

namespace widthlint::repair {

/// An expression that is no operand of another.
struct Root {
  const clang::Expr* expression = nullptr;
  const clang::Stmt* statement = nullptr;  ///< That holds it, if one does.
  const clang::FunctionDecl* function = nullptr;
  bool isInTemplate = false;  ///< As written, and not instantiated.
  /// Another instantiation has the same integer types and callees here, and stands for this one.
  bool isRepeat = false;
};

struct Occurrence {
  const clang::Expr* node;
  const Root* root;
};

/// A value that a variable, parameter, field or result is given.
struct Definition {
  const clang::Expr* value;  ///< With its implicit conversion. Null for `++` and `--`.
  const Root* root;
  clang::BinaryOperatorKind kind = clang::BO_Assign;  ///< Or the compound assignment's operation.
  const clang::Expr* update = nullptr;                ///< That assignment.
};

/// What the code does with one declaration.
struct Usage {
  std::vector<const clang::DeclaratorDecl*> copies;
  std::vector<Occurrence> references;  ///< For a function, the calls.
  std::vector<Definition> definitions;
  bool isAssigned = false;  ///< After its declaration.
  /// Something may keep or write the object itself; a function is used other than by a call.
  bool escapes = false;
  bool isReadWhole = false;   ///< It is compared or divided.
  unsigned longestShift = 0;  ///< To the right, by a constant.
  bool isMeasured = false;    ///< The size of a lambda that captures it is used.
  clang::SourceLocation scopeEnd;
};

class Occurrences {
 public:
  Occurrences(const clang::ASTContext& context, const AstOrigins& origins, const Macros& macros);

  /// A template's own copy is left out if it has an instantiation, which knows its types.
  llvm::ArrayRef<Occurrence> copiesOf(const clang::Expr* expression) const;
  const Usage& usageOf(const clang::Decl* declaration) const;
  void forEachUsage(llvm::function_ref<void(const Usage&)> visit) const {
    for (const auto& [token, usage] : usages_) visit(usage);
  }
  /// Members of objects whose type a template leaves open.
  llvm::ArrayRef<Occurrence> openMembersNamed(llvm::StringRef name) const;
  /// What `value`, with its implicit conversion, is stored in or passed to.
  const clang::ValueDecl* destinationOf(const clang::Expr* value) const {
    return destinations_.lookup(value);
  }
  /// The declarations whose type is written by the same tokens, as in `int a, b;` or in a macro.
  llvm::ArrayRef<const clang::DeclaratorDecl*> sharingTypeOf(
      const clang::DeclaratorDecl* declaration) const;

  /// Whether code looks at the struct's size or bytes, or hands it to a library that may.
  bool isLayoutObserved(const clang::RecordDecl* record) const;
  /// Whether the syntax tree accounts for the name that is written there.
  bool hasNameAt(clang::SourceLocation spelling) const { return names_.contains(spelling); }

 private:
  friend class OccurrenceFinder;

  bool isCoveredByInstance(const Root& root) const;

  const Macros& macros_;
  std::deque<Root> roots_;
  llvm::DenseMap<Place, llvm::SmallVector<Occurrence, 1>> expressions_;
  std::unordered_map<TokenId, Usage> usages_;
  llvm::StringMap<std::vector<Occurrence>> openMembers_;
  llvm::DenseMap<const clang::Expr*, const clang::ValueDecl*> destinations_;
  llvm::DenseMap<TokenId, std::vector<const clang::DeclaratorDecl*>> byType_;
  llvm::DenseSet<TokenId> observed_;
  llvm::DenseSet<Place> instantiatedRoots_;
  llvm::DenseSet<clang::SourceLocation> names_;
};

}  // namespace widthlint::repair
