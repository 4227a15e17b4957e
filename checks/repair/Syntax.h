#pragma once

// Questions about expressions that hold alike for instantiated, dependent and broken code.

#include "checks/frontend/clang/ClangAst.h"
#include "checks/model/Integer.h"

namespace widthlint::repair {

/// A built-in operator, or what stands for one in a template.
struct Operation {
  clang::BinaryOperatorKind kind;
  const clang::Expr* left;
  const clang::Expr* right;
};
std::optional<Operation> asOperation(const clang::Expr* expression);

/// `+`, `-`, `*` and `<<`: the low bits of their result need only those of their operands.
bool isSumOrProduct(clang::BinaryOperatorKind kind);

/// The expression without parentheses and implicit nodes.
const clang::Expr* bare(const clang::Expr* expression);
/// Whether it needs no parentheses as the operand of a cast or of arithmetic.
bool bindsTightly(const clang::Expr* expression);
/// Whether it is an address, also where a template leaves the element type open.
bool isPointer(const clang::Expr* expression);
/// The expressions that it is computed from. The body of a lambda is none of them.
llvm::SmallVector<const clang::Expr*, 4> operandsOf(const clang::Expr* expression);
/// Visits operands before the expressions that use them.
void forEachStatement(const clang::Stmt* root, llvm::function_ref<void(const clang::Stmt*)> visit);

/// The variable, field or function that the expression reads or calls, if it is known.
const clang::ValueDecl* declarationOf(const clang::Expr* expression);
inline std::string quoted(const clang::NamedDecl* declaration) {
  return "'" + declaration->getNameAsString() + "'";
}
/// Whether the variable takes its type from its initializer.
bool isDeduced(const clang::ValueDecl* declaration);
/// A function's result type, an array's element type, and what a reference refers to.
clang::QualType valueTypeOf(const clang::ValueDecl* declaration);

/// Nothing for other types, and for those that a template leaves open.
std::optional<IntType> integerType(clang::QualType type, const clang::ASTContext& context);
std::optional<Int> constantOf(const clang::Expr* expression, const clang::ASTContext& context);

/// A call, a launch or a construction.
struct Invocation {
  const clang::FunctionDecl* callee = nullptr;   ///< Also through `auto kernel = k<8>;`.
  llvm::ArrayRef<const clang::Expr*> arguments;  ///< Without the object.
  llvm::ArrayRef<clang::TemplateArgumentLoc> templateArguments;
  std::string name;
};
std::optional<Invocation> asInvocation(const clang::Expr* expression);

/// A library's `min`, `max` or `clamp`, whose arguments must be of one type.
bool isSelection(const clang::Expr* call);
/// A template such as `ceil_div`, which only computes in the type of its arguments.
bool isArithmeticTemplate(const clang::FunctionDecl* function);
/// A call of either kind that names no type, and so is as wide as its arguments.
bool followsArguments(const clang::Expr* call);

/// Whether the operation mixes or moves bits as a hash does: an exclusive or, a long shift, or
/// arithmetic with a constant that no size would be.
bool scrambles(const clang::Expr* expression, const clang::ASTContext& context);

}  // namespace widthlint::repair
