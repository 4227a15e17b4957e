#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;

namespace {

/// `if (done) break;` or `if (done) return;`.
const IfStmt* asExitTest(const Stmt* statement) {
  const auto* test = dyn_cast<IfStmt>(statement);
  if (!test || test->getElse() || test->hasInitStorage() || test->hasVarStorage() ||
      !test->getCond())
    return nullptr;
  const Stmt* exit = test->getThen();
  if (const auto* block = dyn_cast<CompoundStmt>(exit); block && block->size() == 1)
    exit = block->body_front();
  const auto* leaves = dyn_cast<ReturnStmt>(exit);
  return isa<BreakStmt>(exit) || (leaves && !leaves->getRetValue()) ? test : nullptr;
}

}  // namespace

/// `i != n` ends a loop that counts up, so inside it `i < n`.
ValueId Lowering::loopTest(const Expr* test) {
  const ValueId holds = truthOf(test);
  const Value value = builder_[holds];
  if (value.op != Op::NotEqual || builder_.constantOf(value.operands[1]).value_or(1) <= 0)
    return holds;
  return builder_.binary(Op::Less, value.operands[0], value.operands[1], value.origin);
}

void Lowering::executeLoop(const Stmt* loop, const Expr* test, const Stmt* body,
                           llvm::function_ref<void()> step, llvm::function_ref<void()> start) {
  if (!builder_.reachable()) return;
  anticipatePointers(loop);
  anticipateCalls(loop);
  variables_.enterLoop(originOf(loop));
  frame_->exits.push_back({.isLoop = true});
  if (const auto* plain = dyn_cast<WhileStmt>(loop)) execute(plain->getConditionVariableDeclStmt());
  const ValueId holds = test ? loopTest(test) : builder_.truth(true);
  bool needsTest = builder_.constantOf(holds) == 1;
  if (!needsTest) variables_.assumeLoopTest(holds, originOf(test));
  if (start) start();
  if (const auto* block = dyn_cast_or_null<CompoundStmt>(body); block && needsTest) {
    for (const Stmt* part : block->body()) {
      const IfStmt* exit = needsTest && builder_.reachable() ? asExitTest(part) : nullptr;
      needsTest &= !exit;
      if (exit)
        variables_.assumeLoopTest(builder_.logicalNot(truthOf(exit->getCond())),
                                  originOf(exit->getCond()));
      else
        execute(part);
    }
  } else {
    execute(body);
  }
  arrive(std::move(frame_->exits.back().continues));
  frame_->exits.pop_back();
  step();
  variables_.leaveLoop();
}

/// One pass, and then a `while` loop.
void Lowering::executeDo(const DoStmt* loop) {
  frame_->exits.push_back({.isLoop = true});
  execute(loop->getBody());
  Frame::Exits exits = std::move(frame_->exits.back());
  frame_->exits.pop_back();
  arrive(std::move(exits.continues));
  const std::optional<SymbolicValue> known = constantOf(loop->getCond());
  if (!known || builder_.constantOf(known->value) != 0)
    executeLoop(loop, loop->getCond(), loop->getBody(), [] {});
  arrive(std::move(exits.breaks));
}

/// `c10::irange(n)`, `irange(a, b)` and `views::iota(a, b)`.
bool Lowering::executeCountedRange(const CXXForRangeStmt* loop) {
  const auto* call = dyn_cast<CallExpr>(loop->getRangeInit()->IgnoreImplicit());
  if (!call || call->getNumArgs() == 0 || call->getNumArgs() > 2) return false;
  const std::string callee = unit_.origins.textOf(call->getCallee()->getSourceRange());
  if (!callee.ends_with("irange") && !callee.ends_with("views::iota")) return false;
  const ValueId end = memory_.integerOf(evaluate(call->getArg(call->getNumArgs() - 1)));
  const IntType type = builder_.typeOf(end);
  const VarDecl* variable = loop->getLoopVariable();
  const OriginId origin = originOf(call);
  Cell* counter = memory_.local(SourceType::of(type), variable->getNameAsString(), origin);
  memory_.store(counter,
                call->getNumArgs() == 2 ? evaluate(call->getArg(0))
                                        : SymbolicValue::integer(builder_.constant(0, type)),
                origin);
  const auto current = [&] { return memory_.integerOf(SymbolicValue::place(counter)); };
  executeLoop(
      loop, nullptr, loop->getBody(),
      [&] {
        memory_.store(
            counter,
            SymbolicValue::integer(builder_.binary(Op::Add, current(), builder_.constant(1, type))),
            origin);
      },
      [&] {
        variables_.assumeLoopTest(builder_.binary(Op::Less, current(), end), origin);
        Cell* cell = memory_.local(types_.typeOf(variable, frame_->bindings), counter->name,
                                   originOf(variable));
        memory_.store(cell, SymbolicValue::place(counter), originOf(variable));
        frame_->variables[variable] = cell;
      });
  return true;
}

void Lowering::executeRangeFor(const CXXForRangeStmt* loop) {
  execute(loop->getInit());
  if (!loop->getRangeInit() || !loop->getLoopVariable()) return execute(loop->getBody());
  if (executeCountedRange(loop)) return;
  const CXXRecordDecl* range = typeOf(loop->getRangeInit()->getType()).record;
  if (range && loop->getCond() && !unit_.origins.isThirdParty(range->getLocation())) {
    for (const Stmt* part : {loop->getRangeStmt(), loop->getBeginStmt(), loop->getEndStmt()})
      execute(part);
    return executeLoop(
        loop, loop->getCond(), loop->getBody(), [&] { execute(loop->getInc()); },
        [&] { execute(loop->getLoopVarStmt()); });
  }
  const SymbolicValue container = evaluate(loop->getRangeInit());
  const SymbolicValue items = memory_.pointerOf(container);
  const ValueId length =
      container.is(SymbolicValue::Kind::Place) ? containers_.lengthOf(container.cell) : kNoValue;
  const VarDecl* variable = loop->getLoopVariable();
  const auto bindAt = [&](ValueId position) {
    bindLoopVariable(variable, memory_.element(items.cell, position));
  };
  const std::optional<Int> count = length == kNoValue ? std::nullopt : builder_.constantOf(length);
  if (count && unroll(
                   loop->getBody(), *count, [&](Int at) { bindAt(builder_.constant(at, kInt64)); },
                   [] {}, [] {}))
    return;
  executeLoop(
      loop, nullptr, loop->getBody(), [] {},
      [&] {
        const ValueId position = builder_.input(
            InputKind::Unknown, "position of " + variable->getNameAsString(), kInt64, kNoOrigin);
        // The range may be empty.
        builder_.assume(length == kNoValue ? memory_.truthOf({})
                                           : builder_.binaryIn(kInt64, Op::Less, position, length),
                        kNoOrigin);
        bindAt(position);
      });
}

void Lowering::bindLoopVariable(const VarDecl* variable, Cell* item) {
  const SourceType type = types_.typeOf(variable, frame_->bindings);
  const QualType referred = variable->getType()->getPointeeType();
  Cell* cell = item;
  if (variable->getType()->isReferenceType() && !referred.isConstQualified()) {
    if (item->type.isOpen() && !type.isOpen()) item->type = type;
  } else {
    cell = memory_.local(type, variable->getNameAsString(), originOf(variable));
    memory_.store(cell, SymbolicValue::place(item), originOf(variable));
  }
  frame_->variables[variable] = cell;
  bindParts(variable, cell);
}

}  // namespace widthlint
