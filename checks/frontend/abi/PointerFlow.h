#pragma once

#include <map>
#include <optional>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class ASTContext;
class CallExpr;
class Expr;
class Stmt;
class VarDecl;
}  // namespace clang

namespace widthlint {

/// Walks a function in order, and remembers which address each local pointer, and each element of
/// a local list of pointers, was given last. What depends on a branch is forgotten after it.
class PointerFlow {
 public:
  /// `visit` sees each statement after its parts, and may ask what is known there.
  using Visit = llvm::function_ref<void(const clang::Stmt&, const PointerFlow&)>;
  static void walk(const clang::ASTContext& context, const clang::Stmt& body, Visit visit);

  /// The pointer without its casts, or what was assigned to it if it is a variable.
  const clang::Expr* originOf(const clang::Expr* pointer) const;

  /// The origins of the elements of a `void **`, null where unknown; nothing if their number is.
  std::optional<std::vector<const clang::Expr*>> slotsOf(const clang::Expr* list) const;

 private:
  struct Contents {
    std::vector<const clang::Expr*> slots;  ///< One for a plain pointer.
    std::optional<uint64_t> counter;        ///< For an integer, as in `args[count++]`.

    friend bool operator==(const Contents&, const Contents&) = default;
  };
  using State = std::map<const clang::VarDecl*, Contents>;

  PointerFlow(const clang::ASTContext& context, Visit visit) : context_(context), visit_(visit) {}

  void step(const clang::Stmt* statement);
  void stepBranches(const clang::Stmt& statement);
  void declare(const clang::VarDecl& variable);
  void assign(const clang::Expr* target, const clang::Expr* value);
  void count(const clang::Expr* target, bool up);
  void call(const clang::CallExpr& call);
  std::optional<uint64_t> indexOf(const clang::Expr* index) const;
  std::optional<std::vector<const clang::Expr*>> initialSlots(const clang::Expr* initializer) const;

  const clang::ASTContext& context_;
  Visit visit_;
  State state_;
};

}  // namespace widthlint
