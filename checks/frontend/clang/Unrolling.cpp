// What is done to a loop before it is read once for all its iterations. A short loop over a shape
// is unrolled, since a test of each size, or a stride from the one before, has no closed form.

#include "checks/frontend/clang/Lowering.h"
#include "checks/frontend/clang/Marks.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint {

using namespace clang;
using Kind = SourceType::Kind;

namespace {

/// Past either limit a loop is read once, which is sound but less exact.
constexpr Int kMostIterations = 8;
constexpr unsigned kMostNodes = 400;

struct BodyFacts {
  unsigned nodes = 0;
  bool isNested = false;
  bool leaves = false;
  bool setsIntegers = false;
  bool stepsCounter = false;  ///< `offset += stride`, where both outlive an iteration.
  llvm::SmallPtrSet<const Decl*, 8> locals;

  bool isOuterInteger(const Expr* expression) const {
    const auto* name = dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts());
    return name && name->getType()->isIntegerType() && !locals.contains(name->getDecl());
  }

  void add(const Stmt* statement) {
    if (!statement || ++nodes > kMostNodes) return;
    const auto* call = dyn_cast<CallExpr>(statement);
    const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
    isNested |= isa<ForStmt, WhileStmt, CXXForRangeStmt, LabelStmt, CUDAKernelCallExpr, LambdaExpr>(
        statement);
    leaves |= isa<ReturnStmt, CXXThrowExpr>(statement) || (callee && callee->isNoReturn());
    setsIntegers |= callee && callee->getIdentifier() && callee->getName().ends_with("_back");
    if (const auto* binary = dyn_cast<BinaryOperator>(statement);
        binary && binary->isAssignmentOp())
      setsIntegers |= binary->getType()->isIntegerType() &&
                      (!isa<DeclRefExpr>(binary->getLHS()) || binary->getOpcode() == BO_MulAssign);
    if (const auto* declaration = dyn_cast<DeclStmt>(statement))
      locals.insert_range(declaration->decls());
    if (const auto* step = dyn_cast<CompoundAssignOperator>(statement))
      stepsCounter |= step->getOpcode() == BO_AddAssign && isOuterInteger(step->getLHS()) &&
                      isOuterInteger(step->getRHS());
    for (const Stmt* child : statement->children()) add(child);
  }
};

bool stepsCounter(const Stmt* body) {
  BodyFacts facts;
  facts.add(body);
  return facts.stepsCounter;
}

const ValueDecl* variableIn(const Stmt* statement) {
  const auto* name = dyn_cast_or_null<DeclRefExpr>(statement);
  return name ? name->getDecl() : nullptr;
}

void collectVariables(const Stmt* statement, std::vector<const ValueDecl*>& variables) {
  if (!statement) return;
  if (const ValueDecl* variable = variableIn(statement)) variables.push_back(variable);
  for (const Stmt* child : statement->children()) collectVariables(child, variables);
}

}  // namespace

/// `rest` goes on with the loop, in case the body has changed the counter.
bool Lowering::unroll(const Stmt* body, Int count, llvm::function_ref<void(Int)> start,
                      llvm::function_ref<void()> step, llvm::function_ref<void()> rest) {
  if (count > kMostIterations || isUnrolling_) return false;
  BodyFacts facts;
  facts.add(body);
  // A kernel gets the products of its sizes from its host, unless that is out of sight.
  const bool worksOutShapes = !builder_.inKernel() || isDeviceSource(unit_.context);
  // The loop around it finds the counter's step only as a sum.
  const bool gains = variables_.loopDepth() > 0
                         ? facts.stepsCounter && !facts.leaves
                         : facts.leaves || (facts.setsIntegers && worksOutShapes);
  if (facts.nodes > kMostNodes || facts.isNested || !gains) return false;
  const llvm::SaveAndRestore once(isUnrolling_, true);
  frame_->exits.push_back({.isLoop = true});
  for (Int iteration = 0; iteration < count && builder_.reachable(); ++iteration) {
    start(iteration);
    execute(body);
    arrive(std::exchange(frame_->exits.back().continues, {}));
    step();
  }
  std::vector<GuardId> breaks = std::move(frame_->exits.back().breaks);
  frame_->exits.pop_back();
  rest();
  arrive(std::move(breaks));
  return true;
}

void Lowering::executeFor(const ForStmt* loop) {
  execute(loop->getInit());
  const auto step = [&] { execute(loop->getInc()); };
  const auto readOnce = [&] { executeLoop(loop, loop->getCond(), loop->getBody(), step); };
  const auto* test = dyn_cast_or_null<BinaryOperator>(loop->getCond());
  if (!test || !test->isComparisonOp() || !isa_and_nonnull<UnaryOperator>(loop->getInc()) ||
      (variables_.loopDepth() > 0 && !stepsCounter(loop->getBody())) ||
      !variableIn(test->getLHS()->IgnoreParenImpCasts()) ||
      (test->HasSideEffects(unit_.context) &&
       !isa<CXXMemberCallExpr>(test->getRHS()->IgnoreParenImpCasts())))
    return readOnce();
  const auto valueOf = [&](const Expr* side) {
    const SymbolicValue value = evaluateOperand(side);
    return value.is(SymbolicValue::Kind::Integer) ? builder_.constantOf(value.value) : std::nullopt;
  };
  const std::optional<Int> first = valueOf(test->getLHS());
  const std::optional<Int> bound = first ? valueOf(test->getRHS()) : std::nullopt;
  if (!bound) return readOnce();
  const bool includesBound = test->getOpcode() == BO_LE || test->getOpcode() == BO_GE;
  const Int count = std::max(*bound - *first, *first - *bound) + includesBound;
  std::vector<GuardId> ends;
  const auto start = [&](Int) {
    const ValueId holds = truthOf(test);
    const GuardId before = builder_.guard();
    builder_.assumeNot(holds, originOf(test));
    ends.push_back(builder_.guard());
    builder_.setGuard(before);
    builder_.assume(holds, originOf(test));
  };
  const auto rest = [&] {
    if (builder_.reachable() && builder_.constantOf(truthOf(test)) != 0) readOnce();
  };
  if (!unroll(loop->getBody(), count, start, step, rest)) readOnce();
  arrive(std::move(ends));
}

/// A loop is read once, so without this `p` would stay in `a` for `for (p = a; ...; p = b)`.
void Lowering::anticipatePointers(const Stmt* statement) {
  if (!statement) return;
  for (const Stmt* child : statement->children()) anticipatePointers(child);
  const auto cellOf = [&](const ValueDecl* variable) -> Cell* {
    for (const Frame* scope = frame_; scope && variable; scope = scope->closure)
      if (Cell* cell = scope->variables.lookup(variable)) return cell;
    return nullptr;
  };
  const auto redirect = [&](const Expr* target, const Expr* source) {
    Cell* pointer = cellOf(variableIn(target->IgnoreParenImpCasts()));
    if (!pointer || !pointer->type.is(Kind::Pointer) || pointer->targets.empty()) return;
    // Nothing is known of a large buffer that would not hold of another.
    const Cell* now = memory_.pointerOf(SymbolicValue::place(pointer)).cell;
    if (!now->isSmall && !now->holdsStores) return;
    std::vector<const ValueDecl*> names;
    collectVariables(source, names);
    bool isExplained = false;
    for (const ValueDecl* name : names) {
      Cell* other = cellOf(name);
      if (!other || (!other->type.is(Kind::Pointer) && !other->type.is(Kind::Array))) continue;
      isExplained = other->type.element->kind == pointer->type.element->kind || other->isSmall;
      if (other != pointer && isExplained)
        memory_.mayAlsoPointTo(pointer, memory_.pointerOf(SymbolicValue::place(other)).cell);
      if (isExplained) break;
    }
    if (!isExplained || isa<MemberExpr>(source->IgnoreParenCasts()))
      memory_.mayAlsoPointTo(pointer, memory_.pointerOf({}).cell);
  };
  // `args[1] = &rows`
  const auto redirectElement = [&](const Expr* target, const Expr* source) {
    const auto* element = dyn_cast<ArraySubscriptExpr>(target->IgnoreParens());
    const auto* address = dyn_cast<UnaryOperator>(source->IgnoreParenCasts());
    if (!element || !address || address->getOpcode() != UO_AddrOf) return;
    Cell* list = cellOf(variableIn(element->getBase()->IgnoreParenImpCasts()));
    Cell* variable = cellOf(variableIn(address->getSubExpr()->IgnoreParens()));
    const std::optional<SymbolicValue> index = constantOf(element->getIdx());
    if (list && list->type.is(Kind::Array) && list->type.element->is(Kind::Pointer) && variable &&
        !variable->type.is(Kind::Array) && index)
      memory_.mayAlsoPointTo(memory_.element(list, builder_.convert(index->value, kInt64)),
                             memory_.addressOf(variable).cell);
  };
  if (const auto* binary = dyn_cast<BinaryOperator>(statement);
      binary && binary->getOpcode() == BO_Assign) {
    redirect(binary->getLHS(), binary->getRHS());
    redirectElement(binary->getLHS(), binary->getRHS());
  }
  const auto* call = dyn_cast<CallExpr>(statement);
  const FunctionDecl* callee = call && call->getNumArgs() == 2 ? call->getDirectCallee() : nullptr;
  if (callee && callee->getNumParams() == 2 &&
      callee->getParamDecl(0)->getType()->isReferenceType() &&
      callee->getParamDecl(0)->getType() == callee->getParamDecl(1)->getType()) {
    redirect(call->getArg(0), call->getArg(1));
    redirect(call->getArg(1), call->getArg(0));
  }
}

}  // namespace widthlint
