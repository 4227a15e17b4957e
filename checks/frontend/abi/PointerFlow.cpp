#include "checks/frontend/abi/PointerFlow.h"

#include "checks/model/Layout.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace widthlint {
namespace {

using clang::Expr;
using llvm::dyn_cast;
using llvm::dyn_cast_if_present;
using llvm::isa;
using Slots = std::vector<const Expr*>;

const clang::VarDecl* variableOf(const Expr* expression) {
  const auto* reference = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParenCasts());
  return reference ? dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
}

/// `std::vector<void*>`, `std::array<void*, N>` and their like.
bool isPointerContainer(clang::QualType type) {
  const auto* container =
      dyn_cast_if_present<clang::ClassTemplateSpecializationDecl>(type->getAsRecordDecl());
  if (!container || container->getTemplateArgs().size() == 0) return false;
  const clang::TemplateArgument& first = container->getTemplateArgs()[0];
  return first.getKind() == clang::TemplateArgument::Type && first.getAsType()->isVoidPointerType();
}

llvm::StringRef methodName(const clang::CXXMemberCallExpr& call) {
  const clang::CXXMethodDecl* method = call.getMethodDecl();
  return method && method->getIdentifier() ? method->getName() : "";
}

/// The list and the index of `list[index]`, or nulls.
std::pair<const Expr*, const Expr*> splitSubscript(const Expr* expression) {
  expression = expression->IgnoreParenImpCasts();
  if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(expression))
    return {subscript->getBase(), subscript->getIdx()};
  const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(expression);
  if (call && call->getOperator() == clang::OO_Subscript && call->getNumArgs() == 2)
    return {call->getArg(0), call->getArg(1)};
  return {};
}

bool isLoop(const clang::Stmt& statement) {
  return isa<clang::ForStmt, clang::WhileStmt, clang::CXXForRangeStmt>(statement);
}

bool isBranch(const clang::Stmt& statement) {
  return isLoop(statement) || isa<clang::IfStmt, clang::SwitchStmt, clang::CXXTryStmt,
                                  clang::AbstractConditionalOperator, clang::LambdaExpr>(statement);
}

}  // namespace

void PointerFlow::walk(const clang::ASTContext& context, const clang::Stmt& body, Visit visit) {
  PointerFlow(context, visit).step(&body);
}

void PointerFlow::step(const clang::Stmt* statement) {
  if (!statement) return;
  if (isBranch(*statement)) {
    stepBranches(*statement);
  } else {
    for (const clang::Stmt* child : statement->children()) step(child);
  }
  visit_(*statement, *this);

  if (const auto* declarations = dyn_cast<clang::DeclStmt>(statement)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) declare(*variable);
    }
  } else if (const auto* binary = dyn_cast<clang::BinaryOperator>(statement)) {
    if (binary->isAssignmentOp())
      assign(binary->getLHS(), binary->isCompoundAssignmentOp() ? nullptr : binary->getRHS());
  } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(statement)) {
    if (unary->isIncrementDecrementOp()) count(unary->getSubExpr(), unary->isIncrementOp());
  } else if (const auto* called = dyn_cast<clang::CallExpr>(statement)) {
    call(*called);
  }
}

void PointerFlow::stepBranches(const clang::Stmt& statement) {
  const State before = state_;
  State after = before;
  for (const clang::Stmt* child : statement.children()) {
    step(child);
    for (auto known = after.begin(); known != after.end();) {
      const auto now = state_.find(known->first);
      Contents& contents = known->second;
      if (now == state_.end() || now->second.counter != contents.counter ||
          now->second.slots.size() != contents.slots.size()) {
        known = after.erase(known);
        continue;
      }
      for (auto [slot, current] : llvm::zip(contents.slots, now->second.slots)) {
        if (slot != current) slot = nullptr;
      }
      ++known;
    }
    state_ = before;
  }
  state_ = std::move(after);
}

void PointerFlow::declare(const clang::VarDecl& variable) {
  const clang::QualType type = variable.getType();
  const Expr* initializer = variable.getInit();
  state_.erase(&variable);
  if (type->isPointerType()) {
    state_[&variable].slots = {initializer ? originOf(initializer) : nullptr};
  } else if (type->isIntegerType()) {
    if (initializer && isa<clang::IntegerLiteral>(initializer->IgnoreParenImpCasts()))
      state_[&variable].counter = indexOf(initializer);
  } else if (const auto* array = context_.getAsConstantArrayType(type)) {
    if (!array->getElementType()->isVoidPointerType() || array->getZExtSize() > kMostLeaves) return;
    state_[&variable].slots = initialSlots(initializer).value_or(Slots());
    state_[&variable].slots.resize(array->getZExtSize());
  } else if (isPointerContainer(type)) {
    if (auto slots = initialSlots(initializer)) state_[&variable].slots = std::move(*slots);
  }
}

std::optional<Slots> PointerFlow::initialSlots(const Expr* initializer) const {
  if (!initializer) return std::nullopt;
  initializer = initializer->IgnoreImplicit()->IgnoreParenCasts();
  if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(initializer))
    return initialSlots(literal->getInitializer());
  if (const auto* wrapper = dyn_cast<clang::CXXStdInitializerListExpr>(initializer))
    return initialSlots(wrapper->getSubExpr());
  if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(initializer)) {
    if (construction->getNumArgs() != 0) return initialSlots(construction->getArg(0));
    // Without a constructor of its own, it is an array whose elements are yet to be set.
    return construction->getConstructor()->isTrivial() ? std::nullopt : std::optional(Slots());
  }
  const auto* list = dyn_cast<clang::InitListExpr>(initializer);
  if (!list) return std::nullopt;
  if (list->getNumInits() == 1 && isa<clang::InitListExpr>(list->getInit(0)))
    return initialSlots(list->getInit(0));
  Slots slots;
  for (const Expr* element : list->inits()) slots.push_back(originOf(element));
  if (const auto* array = context_.getAsConstantArrayType(list->getType());
      array && array->getZExtSize() <= kMostLeaves)
    slots.resize(array->getZExtSize());
  return slots;
}

std::optional<uint64_t> PointerFlow::indexOf(const Expr* index) const {
  index = index->IgnoreParenImpCasts();
  // The increment of `args[count++]` has been stepped over by now.
  const auto* increment = dyn_cast<clang::UnaryOperator>(index);
  const bool stepped = increment && increment->getOpcode() == clang::UO_PostInc;
  const auto known = state_.find(variableOf(stepped ? increment->getSubExpr() : index));
  if (known != state_.end() && known->second.counter)
    return *known->second.counter - (stepped ? 1 : 0);
  if (index->isValueDependent()) return std::nullopt;
  const std::optional<llvm::APSInt> constant = index->getIntegerConstantExpr(context_);
  return constant ? constant->tryZExtValue() : std::nullopt;
}

void PointerFlow::assign(const Expr* target, const Expr* value) {
  const auto [list, index] = splitSubscript(target);
  const auto known = state_.find(variableOf(list ? list : target));
  if (known == state_.end()) return;
  Slots& slots = known->second.slots;
  const bool isPointer = known->first->getType()->isPointerType();
  if (isPointer && list) {
    // A store through a pointer, which may be another name for a list.
    if (slots.front()) state_.erase(variableOf(slots.front()));
    return;
  }
  const std::optional<uint64_t> position = list ? indexOf(index) : 0;
  if (position && *position < slots.size()) {
    slots[*position] = value ? originOf(value) : nullptr;
  } else {
    state_.erase(known);
  }
}

void PointerFlow::count(const Expr* target, bool up) {
  const auto known = state_.find(variableOf(target));
  if (known == state_.end()) return;
  if (known->second.counter && up) {
    ++*known->second.counter;
  } else {
    state_.erase(known);
  }
}

void PointerFlow::call(const clang::CallExpr& call) {
  if (const auto* method = dyn_cast<clang::CXXMemberCallExpr>(&call)) {
    const auto known = state_.find(variableOf(method->getImplicitObjectArgument()));
    const llvm::StringRef name = methodName(*method);
    if (known != state_.end() && isPointerContainer(known->first->getType())) {
      if ((name == "push_back" || name == "emplace_back") && call.getNumArgs() == 1) {
        known->second.slots.push_back(originOf(call.getArg(0)));
      } else if (name != "data" && name != "size" && name != "reserve") {
        state_.erase(known);
      }
    }
  }
  // A launch only reads its list. Any other function may change what it is handed.
  const clang::FunctionDecl* callee = call.getDirectCallee();
  if (splitSubscript(&call).first ||
      (callee && callee->getIdentifier() && callee->getName().contains("Launch")))
    return;
  for (const Expr* argument : call.arguments()) {
    const auto* address = dyn_cast<clang::UnaryOperator>(argument->IgnoreParenCasts());
    const clang::VarDecl* variable = variableOf(address ? address->getSubExpr() : argument);
    if (variable && (address || argument->isLValue() || variable->getType()->isArrayType()))
      state_.erase(variable);
  }
}

const Expr* PointerFlow::originOf(const Expr* pointer) const {
  // Casts from an integer hide what it points to, and the walk stops at that integer.
  pointer = pointer->IgnoreParenCasts();
  const auto known = state_.find(variableOf(pointer));
  if (known == state_.end() || !known->first->getType()->isPointerType()) return pointer;
  const Expr* origin = known->second.slots.front();
  // A typed pointer says more than the `malloc` that it came from.
  const bool typed = !known->first->getType()->isVoidPointerType();
  return origin && !(typed && origin->getType()->isVoidPointerType()) ? origin : pointer;
}

std::optional<Slots> PointerFlow::slotsOf(const Expr* list) const {
  list = originOf(list);
  if (const auto* address = dyn_cast<clang::UnaryOperator>(list)) {
    const auto [whole, index] = splitSubscript(address->getSubExpr());
    if (address->getOpcode() != clang::UO_AddrOf || (whole && indexOf(index) != 0))
      return std::nullopt;
    list = whole ? whole : address->getSubExpr();
  } else if (const auto* method = dyn_cast<clang::CXXMemberCallExpr>(list)) {
    if (methodName(*method) != "data") return std::nullopt;
    list = method->getImplicitObjectArgument();
  } else if (isa<clang::CompoundLiteralExpr>(list)) {
    return initialSlots(list);
  } else if (list->getType()->isPointerType()) {
    return std::nullopt;
  }
  const auto known = state_.find(variableOf(list));
  if (known == state_.end() || known->second.counter) return std::nullopt;
  return known->second.slots;
}

}  // namespace widthlint
