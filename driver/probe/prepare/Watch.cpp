#include "driver/probe/prepare/Watch.h"

#include "driver/probe/runtime/KernelSetup.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint::probing {

using namespace clang;

namespace {

/// One hook of runtime/Observe.cuh around `whole`, and `operand` hooks around the others.
struct Hook {
  const char* name;
  const Expr* whole;
  std::vector<const Expr*> operands;
};

bool isAddress(const Expr* expression) {
  return expression->getType()->isPointerType() || expression->getType()->isArrayType();
}

bool mayBeInteger(const Expr* expression) {
  const QualType type = expression->getType();
  return type->isIntegralOrEnumerationType() || (type->isDependentType() && !isAddress(expression));
}

std::vector<Hook> accessHooks(const Expr* expression) {
  if (const auto* subscript = dyn_cast<ArraySubscriptExpr>(expression))
    return {{"element",
             expression,
             {isAddress(subscript->getRHS()) ? subscript->getLHS() : subscript->getRHS()}}};
  if (const auto* call = dyn_cast<CXXOperatorCallExpr>(expression);
      call && call->getNumArgs() == 2) {
    if (call->getOperator() == OO_Subscript) return {{"element", expression, {call->getArg(1)}}};
    // In a template, a sum is such a call wherever an operator+ is in sight.
    if (llvm::is_contained({OO_Plus, OO_PlusEqual, OO_Minus, OO_MinusEqual}, call->getOperator()))
      return {{"pointer", expression, {call->getArg(1)}}};
  }
  const auto* sum = dyn_cast<BinaryOperator>(expression);
  if (!sum || !llvm::is_contained({BO_Add, BO_AddAssign, BO_Sub, BO_SubAssign}, sum->getOpcode()) ||
      !(isAddress(sum) || sum->isTypeDependent()))
    return {};
  return {{"pointer", expression, {isAddress(sum->getRHS()) ? sum->getLHS() : sum->getRHS()}}};
}

std::vector<Hook> testHooks(const Expr* expression) {
  expression = expression->IgnoreParenImpCasts();
  if (const auto* negation = dyn_cast<UnaryOperator>(expression))
    return negation->getOpcode() == UO_LNot ? testHooks(negation->getSubExpr())
                                            : std::vector<Hook>();
  BinaryOperatorKind kind = BO_Comma;
  std::vector<const Expr*> sides;
  if (const auto* plain = dyn_cast<BinaryOperator>(expression)) {
    kind = plain->getOpcode();
    sides = {plain->getLHS(), plain->getRHS()};
  } else if (const auto* call = dyn_cast<CXXOperatorCallExpr>(expression);
             call && call->isInfixBinaryOp()) {
    kind = BinaryOperator::getOverloadedOpcode(call->getOperator());
    sides = {call->getArg(0), call->getArg(1)};
  }
  if ((BinaryOperator::isRelationalOp(kind) || kind == BO_NE) && llvm::all_of(sides, mayBeInteger))
    return {{"test", expression, sides}};
  std::vector<Hook> hooks;
  if (BinaryOperator::isLogicalOp(kind))
    for (const Expr* side : sides) llvm::append_range(hooks, testHooks(side));
  return hooks;
}

std::vector<Hook> hooksOf(const Code& code, const Expr* expression, SinkKind kind) {
  std::vector<Hook> hooks =
      kind == SinkKind::Access ? accessHooks(expression) : testHooks(expression);
  const auto isLost = [&](const Expr* part) {
    return !code.spanOf(part->getSourceRange()).valid();
  };
  std::erase_if(hooks, [&](const Hook& hook) {
    return isLost(hook.whole) || llvm::any_of(hook.operands, isLost);
  });
  return hooks;
}

std::vector<Watch> watchableIn(const Code& code, const FunctionDecl* function, SinkKind kind) {
  std::vector<Watch> found;
  forEachOutsideIn(function->getBody(), [&](const Stmt* statement) {
    const auto* expression = dyn_cast<Expr>(statement);
    if (expression && !isa<ImplicitCastExpr>(expression) &&
        !hooksOf(code, expression, kind).empty())
      found.push_back({expression, function});
  });
  return found;
}

std::string wordsOf(const Code& code, const Watch& watch) {
  const Span span = code.spanOf(watch.expression->getSourceRange());
  std::string words;
  for (int at = span.first; span.valid() && at <= span.last; ++at)
    if (code.isName(at) && !code[at].ends_with("_t") && code[at] != "std")
      words += code[at].str() + " ";
  return words;
}

std::optional<std::string> arrayOf(const Code& code, const Watch& watch) {
  const Span span = code.spanOf(watch.expression->getSourceRange());
  if (!span.valid() || code[span.last] != "]") return std::nullopt;
  std::string array;

  for (int at = span.first; at < code.partner(span.last); ++at) array += code[at];
  return array;
}

struct Loop {
  Span span;
  const Expr* test;
  const Stmt* step;
  const Stmt* body;
};

std::optional<Loop> asLoop(const Code& code, const Stmt* statement) {
  const Span span = code.spanOf(statement->getSourceRange());
  if (const auto* loop = dyn_cast<ForStmt>(statement); loop && !loop->getConditionVariable())
    return Loop{span, loop->getCond(), loop->getInc(), loop->getBody()};
  if (const auto* loop = dyn_cast<WhileStmt>(statement); loop && !loop->getConditionVariable())
    return Loop{span, loop->getCond(), nullptr, loop->getBody()};
  if (const auto* loop = dyn_cast<DoStmt>(statement);
      loop && !isa<IntegerLiteral, CXXBoolLiteralExpr>(loop->getCond()->IgnoreImpCasts()))
    return Loop{span, nullptr, nullptr, loop->getBody()};
  if (const auto* loop = dyn_cast<CXXForRangeStmt>(statement))
    return Loop{span, nullptr, nullptr, loop->getBody()};
  return std::nullopt;
}

/// The variables that the loop steps, or else tests, and that the chain knows as counters.
std::set<std::string> countersOf(const Loop& loop, const Chain& chain) {
  std::set<std::string> names;
  forEachOutsideIn(loop.step ? loop.step : loop.test, [&](const Stmt* statement) {
    const auto* reference = dyn_cast<DeclRefExpr>(statement);
    if (!reference || !mayBeInteger(reference)) return;
    const std::string name = reference->getDecl()->getNameAsString();
    if (llvm::any_of(chain.nodes, [&](const Value& node) {
          return node.op == Op::Counter && node.name == name;
        }))
      names.insert(name);
  });
  return names;
}

std::vector<Loop> loopsIn(const Code& code, ArrayRef<const Piece*> pieces) {
  std::vector<Loop> loops;
  for (const FunctionDecl* function : code.functions()) {
    const int at = code.indexOf(function->getLocation());
    if (llvm::none_of(pieces, [&](const Piece* piece) { return piece->span.contains(at); }))
      continue;
    forEachOutsideIn(function->getBody(), [&](const Stmt* statement) {
      if (const std::optional<Loop> loop = asLoop(code, statement); loop && loop->span.valid())
        loops.push_back(*loop);
    });
  }
  return loops;
}

}  // namespace

llvm::Expected<Watch> findWatch(const Code& code, const Finding& finding) {
  const TraceStep& sink = finding.trace.back();
  const SourceManager& sources = code.context().getSourceManager();
  for (const FunctionDecl* function : code.functions()) {
    if (sources.getExpansionLineNumber(function->getBeginLoc()) > sink.site.line ||
        sources.getExpansionLineNumber(sources.getExpansionRange(function->getEndLoc()).getEnd()) <
            sink.site.line)
      continue;
    for (const Watch& watch : watchableIn(code, function, finding.chain->sink.kind)) {
      const Origin origin = code.describe(watch.expression, function);
      if (origin.site == sink.site && origin.text == sink.text) return watch;
    }
  }
  return llvm::createStringError(
      "'" + sink.text + "' is no subscript, pointer addition or comparison that can be watched");
}

WatchDescription describeWatch(const Code& code, const Watch& watch, SinkKind kind) {
  WatchDescription description{qualifiedNameOf(watch.function), wordsOf(code, watch),
                               arrayOf(code, watch)};
  for (const Watch& other : watchableIn(code, watch.function, kind)) {
    if (other.expression == watch.expression) break;
    description.ordinal += wordsOf(code, other) == description.words;
  }
  return description;
}

llvm::Expected<Watch> findSimilarWatch(const Code& code, const WatchDescription& description,
                                       SinkKind kind) {
  // A repair may move most of an index into a pointer bump. The subscript on that pointer then
  // still reaches the element, so it comes before any other expression.
  std::vector<Watch> closest;
  std::pair least{true, description.words.size() / 2};
  for (const FunctionDecl* function : code.functions()) {
    if (qualifiedNameOf(function) != description.function) continue;
    for (const Watch& watch : watchableIn(code, function, kind)) {
      const std::pair<bool, size_t> distance{
          !description.array || arrayOf(code, watch) != description.array,
          StringRef(wordsOf(code, watch)).edit_distance(description.words)};
      if (distance < least) closest.clear();
      if (distance <= least) closest.push_back(watch);
      least = std::min(least, distance);
    }
  }
  if (closest.empty())
    return llvm::createStringError("the repaired code has no expression like the flagged one in " +
                                   description.function);
  return closest[std::min(description.ordinal, closest.size() - 1)];
}

std::vector<std::string> insertHooks(const Code& code, ArrayRef<const Piece*> pieces,
                                     const Watch& watch, const Chain& chain,
                                     Insertions& insertions) {
  const Span watched = code.spanOf(watch.expression->getSourceRange());
  const Span home = code.spanOf(watch.function->getSourceRange());
  const std::vector<Loop> loops = loopsIn(code, pieces);
  std::set<std::string> enclosing;
  for (const Loop& loop : loops)
    if (loop.span.contains(watched)) enclosing.merge(countersOf(loop, chain));

  std::vector<std::string> counters;
  for (const Loop& loop : loops) {
    std::string reports;
    for (const std::string& name : countersOf(loop, chain)) {
      // A caller's loop may be around the expression too, which its place does not show.
      if (!loop.span.contains(watched) && (home.contains(loop.span) || enclosing.contains(name)))
        continue;
      const auto which = llvm::find(counters, name) - counters.begin();
      if (which == kMostCounters) continue;
      if (which == std::ssize(counters)) counters.push_back(name);
      reports += llvm::formatv(" && widthlint::counter<{0}>({1})", which, name);
    }
    if (reports.empty() && code.unrollingOf(loop.span.first)) continue;
    if (const Span test = loop.test ? code.spanOf(loop.test->getSourceRange()) : Span{};
        test.valid())
      insertions.wrap(test, "widthlint::running(", ")" + reports);
    else if (const int brace = code.indexOf(loop.body->getBeginLoc()); code[brace] == "{")
      insertions.after[brace] += " widthlint::running(true)" + reports + ";";
  }
  for (const Hook& hook : hooksOf(code, watch.expression, chain.sink.kind)) {
    insertions.wrap(code.spanOf(hook.whole->getSourceRange()),
                    llvm::formatv("widthlint::{0}(", hook.name));
    for (const auto [side, operand] : llvm::enumerate(hook.operands))
      insertions.wrap(code.spanOf(operand->getSourceRange()),
                      llvm::formatv("widthlint::operand<{0}>(", side));
  }
  return counters;
}

}  // namespace widthlint::probing
