// Control flow that is not nested: a `goto` that leads backwards makes a loop, and a handler runs
// after some part of its `try` block.

#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;

namespace {

size_t countJumps(const Stmt* statement, const LabelDecl* label) {
  if (!statement) return 0;
  if (const auto* jump = dyn_cast<GotoStmt>(statement)) return jump->getLabel() == label;
  size_t count = 0;
  for (const Stmt* child : statement->children()) count += countJumps(child, label);
  return count;
}

/// The condition of `if (condition) goto label;`.
const Expr* conditionOfJump(const Stmt* statement) {
  const auto* test = dyn_cast<IfStmt>(statement);
  if (!test || test->getElse() || test->hasInitStorage() || test->hasVarStorage()) return nullptr;
  const Stmt* jump = test->getThen();
  if (const auto* block = dyn_cast<CompoundStmt>(jump); block && block->size() == 1)
    jump = block->body_front();
  return isa<GotoStmt>(jump) ? test->getCond() : nullptr;
}

}  // namespace

void Lowering::executeBlock(llvm::ArrayRef<const Stmt*> statements) {
  while (!statements.empty()) {
    const auto* label = dyn_cast_or_null<LabelStmt>(statements.front());
    size_t length = label ? statements.size() : 0;
    while (length > 0 && countJumps(statements[length - 1], label->getDecl()) == 0) --length;
    if (length == 0)
      execute(statements.front());
    else
      executeGotoLoop(statements.take_front(length));
    statements = statements.drop_front(std::max<size_t>(length, 1));
  }
}

/// The first statement has a label, and the last one jumps to it.
void Lowering::executeGotoLoop(llvm::ArrayRef<const Stmt*> statements) {
  const auto* start = cast<LabelStmt>(statements.front());
  const auto takeJumps = [&] { return std::exchange(frame_->gotos[start->getDecl()], {}); };
  arrive(takeJumps());
  std::vector<const Stmt*> body = statements;
  body.front() = start->getSubStmt();
  size_t jumps = 0;
  for (const Stmt* part : body) jumps += countJumps(part, start->getDecl());
  // With one test at its end, it is a `do` loop.
  const Expr* test = jumps == 1 ? conditionOfJump(body.back()) : nullptr;
  if (test) {
    body.pop_back();
    executeBlock(body);
  }
  if (!builder_.reachable()) return;
  for (const Stmt* part : body) anticipatePointers(part);
  variables_.enterLoop(originOf(start));
  if (test) variables_.assumeLoopTest(loopTest(test), originOf(test));
  executeBlock(body);
  const GuardId end = builder_.guard();
  if (!test) builder_.setGuard(builder_.join(takeJumps()));
  variables_.leaveLoop();
  if (!test) builder_.setGuard(end);
}

void Lowering::checkJumps() {
  const auto isTaken = [](GuardId path) { return path != kUnreachable; };
  const LabelDecl* missed = nullptr;
  for (const auto& [label, paths] : frame_->gotos)
    if (llvm::any_of(paths, isTaken) && (!missed || label->getLocation() < missed->getLocation()))
      missed = label;
  if (!missed) return;
  const GuardId end = builder_.guard();
  builder_.setGuard(frame_->start);
  builder_.addGap(
      GapKind::Unsupported, originOf(missed->getStmt()),
      "a jump into a loop or a branch, to '" + missed->getNameAsString() + "', is not followed");
  builder_.setGuard(end);
}

/// A guard that throws protects nothing after the handler.
void Lowering::executeTry(const CXXTryStmt* statement) {
  const GuardId before = builder_.guard();
  const size_t stopsBefore = stops_;
  execute(statement->getTryBlock());
  std::vector<GuardId> ends{builder_.guard()};
  stops_ = stopsBefore;
  for (unsigned index = 0; index < statement->getNumHandlers(); ++index) {
    builder_.setGuard(before);
    builder_.assume(memory_.truthOf({}), kNoOrigin);
    execute(statement->getHandler(index)->getHandlerBlock());
    ends.push_back(builder_.guard());
  }
  builder_.setGuard(builder_.join(ends));
}

}  // namespace widthlint
