#include "checks/frontend/abi/PointerFlow.h"

#include "checks/model/Layout.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {
namespace {

using clang::Expr;
using llvm::dyn_cast;
using llvm::dyn_cast_if_present;
using llvm::isa;
using Slot = PointerFlow::Slot;
using Source = PointerFlow::Source;
using Slots = std::vector<Slot>;

/// Each `if` can double the sources of a pointer. With more than these, it is unknown.
constexpr size_t kMostSources = 16;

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

bool callsOneOf(const clang::CXXMemberCallExpr& call,
                std::initializer_list<llvm::StringRef> names) {
  const clang::CXXMethodDecl* method = call.getMethodDecl();
  return method && method->getIdentifier() && llvm::is_contained(names, method->getName());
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
  // A macro's `do { ... } while (0)` is none.
  if (const auto* loop = dyn_cast<clang::DoStmt>(&statement))
    return !isa<clang::IntegerLiteral, clang::CXXBoolLiteralExpr>(
        loop->getCond()->IgnoreImplicit());
  return isa<clang::ForStmt, clang::WhileStmt, clang::CXXForRangeStmt>(statement);
}

bool isBranch(const clang::Stmt& statement) {
  return isLoop(statement) || isa<clang::SwitchStmt, clang::CXXTryStmt,
                                  clang::AbstractConditionalOperator, clang::LambdaExpr>(statement);
}

/// Whether the code after the statement is not reached from it.
bool leaves(const clang::Stmt* statement) {
  if (const auto* block = dyn_cast_if_present<clang::CompoundStmt>(statement))
    return !block->body_empty() && leaves(block->body_back());
  if (const auto* expression = dyn_cast_if_present<Expr>(statement)) {
    const auto* call = dyn_cast<clang::CallExpr>(expression->IgnoreImplicit());
    return isa<clang::CXXThrowExpr>(expression->IgnoreImplicit()) ||
           (call && call->getDirectCallee() && call->getDirectCallee()->isNoReturn());
  }
  return llvm::isa_and_present<clang::ReturnStmt>(statement);
}

bool breaks(const clang::Stmt* statement) {
  if (const auto* block = dyn_cast_if_present<clang::CompoundStmt>(statement))
    return !block->body_empty() && breaks(block->body_back());
  return llvm::isa_and_present<clang::BreakStmt>(statement);
}

bool isList(const clang::VarDecl* variable) {
  return variable->getType()->isArrayType() || isPointerContainer(variable->getType());
}

/// Whether whoever gets the expression can write to the slots of a list that it is made from.
bool exposesSlots(const Expr* expression) {
  const clang::QualType given = expression->getType();
  if (given.isNull()) return false;
  if (expression->isGLValue() && !given.isConstQualified()) return true;
  if (given->isPointerType() && given->getPointeeType().isConstQualified()) return false;
  const clang::QualType type = expression->IgnoreParenCasts()->getType();
  if (type.isNull()) return false;
  // An iterator is a class, and so is a copy of a container.
  return type->isArrayType() || (type->isRecordType() && !isPointerContainer(type)) ||
         (type->isPointerType() && type->getPointeeType()->isPointerType());
}

bool isSame(const Slot& a, const Slot& b) {
  return std::ranges::equal(a, b, {}, &Source::expression, &Source::expression);
}

/// `first` where `outcome` holds, and else `second`.
Slot either(PointerFlow::Outcome outcome, Slot first, Slot second) {
  if (isSame(first, second)) return first;
  for (Source& source : first) source.outcomes.insert(outcome);
  for (Source& source : second) source.outcomes.emplace(outcome.first, !outcome.second);
  llvm::append_range(first, second);
  return first.size() <= kMostSources ? first : Slot();
}

/// Adds the sources that a part of a loop, a lambda or a `try` has given. Whether that part ran is
/// not known, so all are doubtful.
void addPossible(Slot& slot, const Slot& other, const clang::Stmt& part) {
  Slot added = other;
  std::erase_if(added, [&](const Source& source) {
    return std::ranges::find(slot, source.expression, &Source::expression) != slot.end();
  });
  if (added.empty()) return;
  slot = either({part.getBeginLoc().getHashValue(), true}, std::move(added), std::move(slot));
  for (Source& source : slot) source.isDoubtful = true;
}

/// What is left of the slot where `outcome` holds.
void narrow(Slot& slot, PointerFlow::Outcome outcome) {
  const Source path{.outcomes = {outcome}};
  std::erase_if(slot, [&](const Source& source) { return source.excludes(path); });
  for (Source& source : slot)
    if (source.outcomes.erase(outcome) == 0) source.isDoubtful |= !source.outcomes.empty();
}

}  // namespace

bool PointerFlow::Source::excludes(const Source& other) const {
  return llvm::any_of(outcomes, [&](const Outcome& outcome) {
    return other.outcomes.contains({outcome.first, !outcome.second});
  });
}

PointerFlow::Variables PointerFlow::walk(const clang::ASTContext& context, const clang::Stmt& body,
                                         Visit visit, OnlyReads onlyReads) {
  PointerFlow flow(context, visit, onlyReads);
  flow.step(&body);
  return std::move(flow.changed_);
}

void PointerFlow::step(const clang::Stmt* statement) {
  if (!statement) return;
  if (const auto* choice = dyn_cast<clang::IfStmt>(statement); choice && choice->getCond()) {
    stepIf(*choice);
  } else if (const auto* cases = dyn_cast<clang::SwitchStmt>(statement);
             cases && cases->getCond() &&
             llvm::isa_and_present<clang::CompoundStmt>(cases->getBody())) {
    stepSwitch(*cases);
  } else if (isBranch(*statement)) {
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

PointerFlow::State PointerFlow::join(State first, const State& second,
                                     llvm::function_ref<void(Slot&, const Slot&)> joinSlots) {
  std::erase_if(first, [&](const auto& known) {
    const auto other = second.find(known.first);
    return other == second.end() || other->second.counter != known.second.counter ||
           other->second.slots.size() != known.second.slots.size();
  });
  for (auto known = first.begin(); known != first.end();) {
    bool isLost = false;
    for (auto [slot, other] : llvm::zip(known->second.slots, second.at(known->first).slots)) {
      if (isSame(slot, other)) continue;
      joinSlots(slot, other);
      isLost |= slot.empty();
    }
    known = isLost && isList(known->first) ? first.erase(known) : std::next(known);
  }
  return first;
}

/// A case or an iteration may be picked by what picked a source.
void PointerFlow::doubtSources() {
  for (Contents& contents : llvm::make_second_range(state_))
    for (Slot& slot : contents.slots)
      for (Source& source : slot) source.isDoubtful |= !source.outcomes.empty();
}

void PointerFlow::stepBranches(const clang::Stmt& statement) {
  const State before = state_;
  State after = before;
  for (const clang::Stmt* child : statement.children()) {
    if (!child) continue;
    doubtSources();
    step(child);
    after = join(std::move(after), state_,
                 [&](Slot& slot, const Slot& other) { addPossible(slot, other, *child); });
    state_ = before;
  }
  bool changesList = false;
  for (const auto& [variable, contents] : before) {
    const auto now = after.find(variable);
    if (now != after.end() && std::ranges::equal(now->second.slots, contents.slots, isSame))
      continue;
    changesList |= isList(variable);
    // A kernel that a loop picks may go with the arguments that it picks.
    if (now != after.end() && !isList(variable)) now->second.slots.front().clear();
  }
  state_ = std::move(after);
  if (!changesList || !isLoop(statement) || isInLaterIteration_) return;
  const llvm::SaveAndRestore later(isInLaterIteration_, true);
  stepBranches(statement);
}

void PointerFlow::stepSwitch(const clang::SwitchStmt& statement) {
  step(statement.getInit());
  step(statement.getConditionVariableDeclStmt());
  step(statement.getCond());
  const State untouched = state_;
  doubtSources();
  const State before = state_;
  const auto merge = [&](const clang::SwitchCase* label, State taken, const State& other) {
    return join(std::move(taken), other, [&](Slot& slot, const Slot& rest) {
      const auto* valued = dyn_cast_if_present<clang::CaseStmt>(label);
      const unsigned value = valued ? outcomeOf(valued->getLHS(), true).first : 0;
      slot = either({llvm::hash_combine(outcomeOf(statement.getCond(), true).first, value), true},
                    std::move(slot), rest);
    });
  };
  std::vector<std::pair<const clang::SwitchCase*, State>> exits;
  const clang::SwitchCase* current = nullptr;  // Null after a jump.
  bool hasDefault = false;
  for (const clang::Stmt* part : llvm::cast<clang::CompoundStmt>(statement.getBody())->body()) {
    while (const auto* label = dyn_cast_if_present<clang::SwitchCase>(part)) {
      state_ = current ? merge(label, before, state_) : before;
      current = label;
      hasDefault |= isa<clang::DefaultStmt>(label);
      part = label->getSubStmt();
    }
    step(part);
    if (current && breaks(part)) exits.emplace_back(current, state_);
    if (breaks(part) || leaves(part)) current = nullptr;
  }
  if (current) exits.emplace_back(current, state_);
  if (!hasDefault || exits.empty()) exits.emplace_back(nullptr, untouched);
  state_ = std::move(exits.back().second);
  for (auto& [label, taken] : llvm::reverse(llvm::drop_end(exits)))
    state_ = merge(label, std::move(taken), state_);
}

PointerFlow::Outcome PointerFlow::outcomeOf(const Expr* condition, bool holds) const {
  condition = condition->IgnoreParenImpCasts();
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(condition);
      unary && unary->getOpcode() == clang::UO_LNot)
    return outcomeOf(unary->getSubExpr(), !holds);
  llvm::FoldingSetNodeID syntax;
  condition->Profile(syntax, context_, /*Canonical=*/true);
  return {syntax.ComputeHash(), holds};
}

void PointerFlow::stepIf(const clang::IfStmt& statement) {
  step(statement.getInit());
  step(statement.getConditionVariableDeclStmt());
  step(statement.getCond());
  const State before = state_;
  // Hashing each condition would cost more than the rest of the walk.
  const auto outcome = [&](bool holds) { return outcomeOf(statement.getCond(), holds); };
  const auto run = [&](const clang::Stmt* arm, bool holds) {
    for (Contents& contents : llvm::make_second_range(state_))
      for (Slot& slot : contents.slots)
        if (llvm::any_of(slot, [](const Source& source) { return !source.outcomes.empty(); }))
          narrow(slot, outcome(holds));
    step(arm);
    return std::exchange(state_, before);
  };
  bool constant = false;
  if (statement.isConstexpr() && !statement.getCond()->isValueDependent() &&
      statement.getCond()->EvaluateAsBooleanCondition(constant, context_))
    return step(constant ? statement.getThen() : statement.getElse());
  State ifTrue = run(statement.getThen(), true);
  State ifFalse = run(statement.getElse(), false);
  if (leaves(statement.getThen()) || leaves(statement.getElse())) {
    state_ = std::move(leaves(statement.getThen()) ? ifFalse : ifTrue);
    return;
  }
  state_ = join(std::move(ifTrue), ifFalse, [&](Slot& slot, const Slot& other) {
    slot = either(outcome(true), std::move(slot), other);
  });
}

void PointerFlow::declare(const clang::VarDecl& variable) {
  const clang::QualType type = variable.getType();
  const Expr* initializer = variable.getInit();
  state_.erase(&variable);
  if (type->isReferenceType()) {
    if (initializer && !type->getPointeeType().isConstQualified()) forgetListBehind(initializer);
  } else if (type->isPointerType()) {
    state_[&variable].slots = {initializer ? sourcesOf(initializer) : Slot()};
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
  for (const Expr* element : list->inits()) slots.push_back(sourcesOf(element));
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
  changed_.insert(variableOf(list ? list : target));
  const auto known = state_.find(variableOf(list ? list : target));
  // A store through a pointer, which may be another name for a list.
  if (known == state_.end() || (list && !isList(known->first))) {
    if (target->getType()->isPointerType()) forgetListBehind(target);
    return;
  }
  Slots& slots = known->second.slots;
  const std::optional<uint64_t> position = list ? indexOf(index) : 0;
  if (position && *position < slots.size()) {
    slots[*position] = value ? sourcesOf(value) : Slot();
  } else {
    state_.erase(known);
  }
}

void PointerFlow::forgetListBehind(const Expr* expression, Variables seen) {
  expression = expression->IgnoreUnlessSpelledInSource()->IgnoreParenCasts();
  const Expr* whole = splitSubscript(expression).first;
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression)) whole = unary->getSubExpr();
  if (const auto* sum = dyn_cast<clang::BinaryOperator>(expression)) whole = sum->getLHS();
  if (const auto* method = dyn_cast<clang::CXXMemberCallExpr>(expression))
    whole = method->getImplicitObjectArgument();
  if (whole) return forgetListBehind(whole, std::move(seen));
  const clang::VarDecl* variable = variableOf(expression);
  if (!variable || !seen.insert(variable).second) return;
  changed_.insert(variable);
  const auto known = state_.find(variable);
  if (known == state_.end()) return;
  if (isList(variable))
    state_.erase(known);
  else if (variable->getType()->isPointerType())
    for (const Source& source : Slot(known->second.slots.front()))
      forgetListBehind(source.expression, seen);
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
    if (!callsOneOf(*method, {"data", "size"}))
      changed_.insert(variableOf(method->getImplicitObjectArgument()));
    if (known != state_.end() && isPointerContainer(known->first->getType())) {
      if (callsOneOf(*method, {"push_back", "emplace_back"}) && call.getNumArgs() == 1) {
        known->second.slots.push_back(sourcesOf(call.getArg(0)));
      } else if (!callsOneOf(*method, {"data", "size", "reserve"})) {
        state_.erase(known);
      }
    }
  }
  if (splitSubscript(&call).first) return;
  for (const auto [position, argument] : llvm::enumerate(call.arguments())) {
    if (!exposesSlots(argument) || onlyReads_(call, position)) continue;
    forgetListBehind(argument);
    // A plain pointer or a counter changes only through its address.
    const auto* address = dyn_cast<clang::UnaryOperator>(argument->IgnoreParenCasts());
    if (address || argument->isLValue())
      state_.erase(variableOf(address ? address->getSubExpr() : argument));
  }
}

Slot PointerFlow::sourcesOf(const Expr* pointer) const {
  // Casts from an integer hide what it points to, and the walk stops at that integer.
  pointer = pointer->IgnoreParenCasts();
  Slot sources;
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(pointer)) {
    sources = either(outcomeOf(choice->getCond(), true), sourcesOf(choice->getTrueExpr()),
                     sourcesOf(choice->getFalseExpr()));
    bool constant = false;
    if (!choice->getCond()->isValueDependent() &&
        choice->getCond()->EvaluateAsBooleanCondition(constant, context_))
      sources = sourcesOf(constant ? choice->getTrueExpr() : choice->getFalseExpr());
  } else if (const auto known = state_.find(variableOf(pointer));
             known != state_.end() && known->first->getType()->isPointerType()) {
    sources = known->second.slots.front();
    // A typed pointer says more than the `malloc` that it came from.
    for (Source& source : sources)
      if (!known->first->getType()->isVoidPointerType() &&
          source.expression->getType()->isVoidPointerType())
        source.expression = pointer;
  }
  return sources.empty() ? Slot{{pointer}} : sources;
}

const Expr* PointerFlow::originOf(const Expr* pointer) const {
  const Slot sources = sourcesOf(pointer);
  return sources.size() == 1 ? sources.front().expression : pointer->IgnoreParenCasts();
}

const clang::ParmVarDecl* PointerFlow::parameterOf(const Expr* pointer) const {
  pointer = originOf(pointer);
  if (const auto* method = dyn_cast<clang::CXXMemberCallExpr>(pointer);
      method && callsOneOf(*method, {"data"}))
    pointer = method->getImplicitObjectArgument();
  const auto* parameter = dyn_cast_if_present<clang::ParmVarDecl>(variableOf(pointer));
  return changed_.contains(parameter) ? nullptr : parameter;
}

std::optional<Slots> PointerFlow::slotsOf(const Expr* list) const {
  list = originOf(list);
  if (const auto* address = dyn_cast<clang::UnaryOperator>(list)) {
    const auto [whole, index] = splitSubscript(address->getSubExpr());
    if (address->getOpcode() != clang::UO_AddrOf || (whole && indexOf(index) != 0))
      return std::nullopt;
    list = whole ? whole : address->getSubExpr();
  } else if (const auto* method = dyn_cast<clang::CXXMemberCallExpr>(list)) {
    if (!callsOneOf(*method, {"data"})) return std::nullopt;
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
