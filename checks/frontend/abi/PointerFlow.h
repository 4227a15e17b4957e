#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class ASTContext;
class CallExpr;
class Expr;
class IfStmt;
class ParmVarDecl;
class Stmt;
class SwitchStmt;
class VarDecl;
}  // namespace clang

namespace widthlint {

/// Walks a function in order, and remembers which addresses each local pointer, and each element of
/// a local list of pointers, may have been given last. It follows the arms of an `if` or a
/// `switch`, and takes a loop that changes a list twice. It forgets a list that anything else may
/// write to.
class PointerFlow {
 public:
  /// The outcome of a condition, which is known by a hash of its syntax.
  using Outcome = std::pair<unsigned, bool>;

  /// One thing that a pointer may be.
  struct Source {
    const clang::Expr* expression = nullptr;  ///< Without its casts.
    std::set<Outcome> outcomes;               ///< Those that make it the one.
    bool isDoubtful = false;                  ///< A later test may rule it out.

    bool excludes(const Source& other) const;
  };
  using Slot = std::vector<Source>;  ///< Empty if it is not known.

  /// `visit` sees each statement after its parts, and may ask what is known there.
  using Visit = llvm::function_ref<void(const clang::Stmt&, const PointerFlow&)>;
  /// Whether the callee leaves alone what that argument leads to.
  using OnlyReads = llvm::function_ref<bool(const clang::CallExpr&, unsigned argument)>;
  using Variables = std::set<const clang::VarDecl*>;
  /// Gives the variables that may have been written, or written through.
  static Variables walk(const clang::ASTContext& context, const clang::Stmt& body, Visit visit,
                        OnlyReads onlyReads);

  bool isInLaterIteration() const { return isInLaterIteration_; }

  /// The pointer itself, or what was assigned to it if it is a variable. Never empty.
  Slot sourcesOf(const clang::Expr* pointer) const;

  /// The elements of a `void **`; nothing if their number is not known.
  std::optional<std::vector<Slot>> slotsOf(const clang::Expr* list) const;

  /// The parameter that `pointer` is, or whose `data()` it is, if nothing has changed that so far.
  const clang::ParmVarDecl* parameterOf(const clang::Expr* pointer) const;

 private:
  struct Contents {
    std::vector<Slot> slots;          ///< One for a plain pointer.
    std::optional<uint64_t> counter;  ///< For an integer, as in `args[count++]`.
  };
  using State = std::map<const clang::VarDecl*, Contents>;

  PointerFlow(const clang::ASTContext& context, Visit visit, OnlyReads onlyReads)
      : context_(context), visit_(visit), onlyReads_(onlyReads) {}

  void step(const clang::Stmt* statement);
  void stepBranches(const clang::Stmt& statement);
  void stepSwitch(const clang::SwitchStmt& statement);
  void doubtSources();
  void stepIf(const clang::IfStmt& statement);
  /// Forgets each variable that differs in the two, unless `joinSlots` can merge its elements.
  static State join(State first, const State& second,
                    llvm::function_ref<void(Slot&, const Slot&)> joinSlots);
  const clang::Expr* originOf(const clang::Expr* pointer) const;
  Outcome outcomeOf(const clang::Expr* condition, bool holds) const;
  void declare(const clang::VarDecl& variable);
  void assign(const clang::Expr* target, const clang::Expr* value);
  /// Forgets the list that `expression` is, is part of, or points into.
  void forgetListBehind(const clang::Expr* expression, Variables seen = {});
  void count(const clang::Expr* target, bool up);
  void call(const clang::CallExpr& call);
  std::optional<uint64_t> indexOf(const clang::Expr* index) const;
  std::optional<std::vector<Slot>> initialSlots(const clang::Expr* initializer) const;

  const clang::ASTContext& context_;
  Visit visit_;
  OnlyReads onlyReads_;
  bool isInLaterIteration_ = false;
  State state_;
  Variables changed_;  ///< Assigned, or handed to code that may do so.
};

}  // namespace widthlint
