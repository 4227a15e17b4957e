#include <ranges>

#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

using namespace clang;

namespace {

/// An assertion macro wraps its argument in `!(...)` and hints; reports should quote the argument.
const Expr* withoutNegations(const Expr* condition, bool& isNegated) {
  while (condition) {
    const Expr* inner = condition->IgnoreParenImpCasts();
    const auto* cast = dyn_cast<ExplicitCastExpr>(inner);
    const auto* negation = dyn_cast<UnaryOperator>(inner);
    const auto* call = dyn_cast<CallExpr>(inner);
    if (negation && negation->getOpcode() == UO_LNot) {
      isNegated = !isNegated;
      condition = negation->getSubExpr();
    } else if (cast && cast->getType()->isBooleanType()) {
      condition = cast->getSubExpr();
    } else if (call && call->getDirectCallee() &&
               call->getDirectCallee()->getNameAsString() == "__builtin_expect") {
      condition = call->getArg(0);
    } else {
      return inner;
    }
  }
  return condition;
}

}  // namespace

void Lowering::jump(std::vector<GuardId>& target) {
  target.push_back(builder_.guard());
  builder_.setGuard(kUnreachable);
}

void Lowering::arrive(std::vector<GuardId> paths) {
  paths.push_back(builder_.guard());
  builder_.setGuard(builder_.join(paths));
}

void Lowering::execute(const Stmt* statement) {
  if (!statement) return;
  if (const auto* label = dyn_cast<LabelStmt>(statement)) {
    arrive(std::move(frame_->gotos[label->getDecl()]));
    return execute(label->getSubStmt());
  }
  if (!builder_.reachable()) return;
  if (!frame_->pendingContracts.empty()) applyContractsBefore(statement->getBeginLoc());
  if (const auto* expression = dyn_cast<Expr>(statement)) {
    evaluate(expression);
    return;
  }
  switch (statement->getStmtClass()) {
    case Stmt::DeclStmtClass:
      for (const Decl* declaration : cast<DeclStmt>(statement)->decls())
        if (const auto* variable = dyn_cast<VarDecl>(declaration)) declare(variable);
      return;
    case Stmt::IfStmtClass: return executeIf(cast<IfStmt>(statement));
    case Stmt::SwitchStmtClass: return executeSwitch(cast<SwitchStmt>(statement));
    case Stmt::ReturnStmtClass: return executeReturn(cast<ReturnStmt>(statement));
    case Stmt::DoStmtClass: return executeDo(cast<DoStmt>(statement));
    case Stmt::CXXForRangeStmtClass: return executeRangeFor(cast<CXXForRangeStmt>(statement));
    case Stmt::ForStmtClass: {
      const auto* loop = cast<ForStmt>(statement);
      execute(loop->getInit());
      return executeLoop(loop, loop->getCond(), loop->getBody(), [&] { execute(loop->getInc()); });
    }
    case Stmt::WhileStmtClass: {
      const auto* loop = cast<WhileStmt>(statement);
      return executeLoop(loop, loop->getCond(), loop->getBody(), [] {});
    }
    case Stmt::BreakStmtClass:
      if (!frame_->exits.empty()) jump(frame_->exits.back().breaks);
      return;
    case Stmt::ContinueStmtClass:
      for (Frame::Exits& exits : std::views::reverse(frame_->exits))
        if (exits.isLoop) return jump(exits.continues);
      return;
    case Stmt::GotoStmtClass: return jump(frame_->gotos[cast<GotoStmt>(statement)->getLabel()]);
    case Stmt::CapturedStmtClass: return execute(cast<CapturedStmt>(statement)->getCapturedStmt());
    case Stmt::CXXCatchStmtClass: {
      const GuardId before = builder_.guard();
      execute(cast<CXXCatchStmt>(statement)->getHandlerBlock());
      return builder_.setGuard(before);
    }
    case Stmt::GCCAsmStmtClass: {
      const auto* assembly = cast<GCCAsmStmt>(statement);
      for (const Expr* input : assembly->inputs()) evaluate(input);
      for (const Expr* output : assembly->outputs())
        if (const Datum written = evaluate(output); written.is(Datum::Kind::Place))
          memory_.forget(written.cell);
      return;
    }
    case Stmt::AttributedStmtClass:
      for (const Attr* attribute : cast<AttributedStmt>(statement)->getAttrs())
        if (const auto* assumed = dyn_cast<CXXAssumeAttr>(attribute))
          builder_.assume(truthOf(assumed->getAssumption()), originOf(assumed->getAssumption()));
      [[fallthrough]];
    default:
      for (const Stmt* child : statement->children()) execute(child);
  }
}

void Lowering::executeIf(const IfStmt* statement) {
  execute(statement->getInit());
  execute(statement->getConditionVariableDeclStmt());
  if (statement->isConsteval()) return execute(statement->getElse());
  bool isNegated = false;
  const Expr* condition = withoutNegations(statement->getCond(), isNegated);
  branch(truthOf(condition), originOf(condition), [&](bool holds) {
    execute(holds != isNegated ? statement->getThen() : statement->getElse());
  });
}

void Lowering::executeSwitch(const SwitchStmt* statement) {
  execute(statement->getInit());
  execute(statement->getConditionVariableDeclStmt());
  const ValueId selector = memory_.integerOf(evaluate(statement->getCond()), kInt32);
  const OriginId origin = originOf(statement->getCond());
  const GuardId before = builder_.guard();
  llvm::DenseMap<const SwitchCase*, ValueId> conditions;
  ValueId anyCase = builder_.truth(false);
  bool hasDefault = false;
  for (const SwitchCase* label = statement->getSwitchCaseList(); label;
       label = label->getNextSwitchCase()) {
    const auto* valued = dyn_cast<CaseStmt>(label);
    hasDefault |= !valued;
    if (!valued) continue;
    const Datum value = memory_.load(evaluate(valued->getLHS()));
    conditions[label] = value.is(Datum::Kind::Integer) && !valued->getRHS()
                            ? builder_.binary(Op::Equal, selector, value.value)
                            : memory_.truthOf({});
    anyCase = builder_.either(anyCase, conditions[label]);
  }
  const auto pathTo = [&](const SwitchCase* label) {
    const GuardId current = builder_.guard();
    builder_.setGuard(before);
    builder_.assume(conditions.lookup_or(label, builder_.logicalNot(anyCase)), origin);
    const GuardId path = builder_.guard();
    builder_.setGuard(current);
    return path;
  };

  frame_->exits.emplace_back();
  builder_.setGuard(kUnreachable);
  const auto executeLabelled = [&](const Stmt* part) {
    while (const auto* label = dyn_cast_or_null<SwitchCase>(part)) {
      arrive({pathTo(label)});
      part = label->getSubStmt();
    }
    execute(part);
  };
  if (const auto* block = dyn_cast_or_null<CompoundStmt>(statement->getBody()))
    llvm::for_each(block->body(), executeLabelled);
  else
    executeLabelled(statement->getBody());
  std::vector<GuardId> ends = std::move(frame_->exits.back().breaks);
  frame_->exits.pop_back();
  if (!hasDefault) ends.push_back(pathTo(nullptr));
  arrive(std::move(ends));
}

void Lowering::executeReturn(const ReturnStmt* statement) {
  if (const Expr* value = statement->getRetValue()) {
    if (frame_->function->getReturnType()->isReferenceType()) {
      const Datum referred = evaluate(value);
      if (referred.is(Datum::Kind::Place) && frame_->returns.empty())
        frame_->result = referred.cell;
      else if (!referred.is(Datum::Kind::Place) &&
               frame_->result->past->content == Past::Content::Unset)
        memory_.store(frame_->result, referred, originOf(value));
    } else {
      initialize(frame_->result, value);
    }
  }
  jump(frame_->returns);
}

}  // namespace widthlint
