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

bool callsNoReturn(const Stmt* statement) {
  if (!statement) return false;
  const auto* call = dyn_cast<CallExpr>(statement);
  return (call && call->getDirectCallee() && call->getDirectCallee()->isNoReturn()) ||
         llvm::any_of(statement->children(), callsNoReturn);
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

void Lowering::stop() {
  ++stops_;
  builder_.setGuard(kUnreachable);
}

void Lowering::execute(const Stmt* statement) {
  if (!statement) return;
  if (const auto* label = dyn_cast<LabelStmt>(statement)) {
    arrive(std::move(frame_->gotos[label->getDecl()]));
    return execute(label->getSubStmt());
  }
  if (const auto* label = dyn_cast<SwitchCase>(statement)) {
    for (Frame::Exits& exits : frame_->exits) {
      if (const auto path = exits.cases.find(label); path != exits.cases.end()) {
        arrive({path->second});
        exits.cases.erase(path);
      }
    }
    return execute(label->getSubStmt());
  }
  // A jump may lead into these.
  if (!builder_.reachable() && !isa<CompoundStmt, AttributedStmt>(statement)) return;
  if (builder_.reachable() && !frame_->pendingContracts.empty())
    applyContractsBefore(statement->getBeginLoc());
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
    case Stmt::CompoundStmtClass: {
      const auto* block = cast<CompoundStmt>(statement);
      executeBlock({block->body_begin(), block->size()});
      return leaveBlock(block);
    }
    case Stmt::ForStmtClass: return executeFor(cast<ForStmt>(statement));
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
    case Stmt::CXXTryStmtClass: return executeTry(cast<CXXTryStmt>(statement));
    case Stmt::GCCAsmStmtClass: return executeAssembly(cast<GCCAsmStmt>(statement));
    case Stmt::IndirectGotoStmtClass:
    case Stmt::MSAsmStmtClass:
      return builder_.addGap(GapKind::Unsupported, originOf(statement),
                             isa<MSAsmStmt>(statement) ? "a block of assembly is not read"
                                                       : "a computed goto is not followed");
    case Stmt::AttributedStmtClass:
      for (const Attr* attribute : cast<AttributedStmt>(statement)->getAttrs())
        if (const auto* assumed = dyn_cast<CXXAssumeAttr>(attribute))
          builder_.assume(truthOf(assumed->getAssumption()), originOf(assumed->getAssumption()));
      [[fallthrough]];
    default:
      for (const Stmt* child : statement->children()) execute(child);
  }
}

/// Release builds drop an `assert`, though the same code from another macro is a guard.
bool Lowering::executeAssert(const Stmt* test, const Expr* condition, const Stmt* passes,
                             const Stmt* fails) {
  const auto* choice = dyn_cast<AbstractConditionalOperator>(test);
  const SourceLocation place = choice ? choice->getQuestionLoc() : test->getBeginLoc();
  if (!place.isMacroID() || !condition ||
      Lexer::getImmediateMacroName(place, unit_.context.getSourceManager(),
                                   unit_.context.getLangOpts()) != "assert")
    return false;
  const bool failsIfTrue = callsNoReturn(passes);
  if (failsIfTrue == callsNoReturn(fails)) return false;
  bool isNegated = failsIfTrue;
  condition = withoutNegations(condition, isNegated);
  const ValueId holds = truthOf(condition);
  builder_.assume(builder_.asserted(isNegated ? builder_.logicalNot(holds) : holds),
                  originOf(condition));
  ++stops_;
  return true;
}

void Lowering::executeIf(const IfStmt* statement) {
  execute(statement->getInit());
  execute(statement->getConditionVariableDeclStmt());
  if (statement->isConsteval()) return execute(statement->getElse());
  if (executeAssert(statement, statement->getCond(), statement->getThen(), statement->getElse()))
    return;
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
    const SymbolicValue value = memory_.load(evaluate(valued->getLHS()));
    conditions[label] = value.is(SymbolicValue::Kind::Integer) && !valued->getRHS()
                            ? builder_.binary(Op::Equal, selector, value.value, origin)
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
  for (const SwitchCase* label = statement->getSwitchCaseList(); label;
       label = label->getNextSwitchCase())
    frame_->exits.back().cases[label] = pathTo(label);
  builder_.setGuard(kUnreachable);
  execute(statement->getBody());
  Frame::Exits exits = std::move(frame_->exits.back());
  frame_->exits.pop_back();
  std::vector<GuardId> ends = std::move(exits.breaks);
  if (!exits.cases.empty()) {
    builder_.setGuard(before);
    builder_.addGap(GapKind::Unsupported, origin,
                    "a case label inside a loop or a branch is not followed");
  }
  if (!hasDefault) ends.push_back(pathTo(nullptr));
  arrive(std::move(ends));
}

void Lowering::executeReturn(const ReturnStmt* statement) {
  if (const Expr* value = statement->getRetValue()) {
    if (frame_->function->getReturnType()->isReferenceType()) {
      const SymbolicValue referred = evaluate(value);
      const auto conditionOfPath = [&] {
        const GuardId here = builder_.guard();
        builder_.setGuard(frame_->start);
        const ValueId condition = builder_.conditionFor(here);
        builder_.setGuard(here);
        return condition;
      };
      if (referred.is(SymbolicValue::Kind::Place) && frame_->returns.empty())
        frame_->result = referred.cell;
      else if (referred.is(SymbolicValue::Kind::Place) && referred.cell != frame_->result)
        frame_->result =
            memory_.oneOf({{conditionOfPath(), referred.cell}, {kNoValue, frame_->result}});
      else if (!referred.is(SymbolicValue::Kind::Place) &&
               frame_->result->initial->content == InitialValue::Content::Unset)
        memory_.store(frame_->result, referred, originOf(value));
    } else {
      initialize(frame_->result, value);
    }
  }
  jump(frame_->returns);
}

}  // namespace widthlint
