#include "checks/repair/Steps.h"

namespace widthlint::repair {

using namespace clang;

namespace {

/// The others are as wide as their operands, once those are repaired.
bool overflows(const Value& step) {
  return llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Shl, Op::Negate}, step.op);
}

void addStep(const Value& step, const Source& source, Steps& steps) {
  const AstOrigins::Node& node = source.origins.node(step.origin);
  if (isArithmeticTemplate(node.function) && !node.function->isDependentContext()) {
    steps.helpers.insert(node.function);
    return;
  }
  if (node.function) steps.functions.insert(node.function);
  const auto* expression = dyn_cast_or_null<Expr>(node.statement);
  if (step.op == Op::Copy || step.op == Op::Counter) {
    if (const auto* declaration = dyn_cast_or_null<DeclaratorDecl>(node.declaration))
      steps.declarations.insert(declaration);
    else if (!step.name.empty())
      steps.obstacle = "'" + step.name + "' is an element, whose size other code relies on";
  } else if (expression) {
    (overflows(step)          ? steps.operations
     : step.op == Op::Convert ? steps.truncations
                              : steps.others)
        .insert(expression);
  } else if (overflows(step)) {
    steps.obstacle = "a step of its chain is inside a library's function";
  }
}

}  // namespace

Steps stepsOf(std::span<const NarrowChain> chains, const Source& source) {
  Steps steps;
  for (const NarrowChain& chain : chains) {
    if (chain.obstacle) steps.obstacle = chain.obstacle;
    // What merely carries a value out of the code is a use like any other.
    for (const Value& step : chain.steps)
      if (chain.kind != SinkKind::Size || !isComputation(step.op) || step.op == Op::Counter ||
          overflows(step))
        addStep(step, source, steps);
    const AstOrigins::Node& end = source.origins.node(chain.sink);
    if (end.function) steps.functions.insert(end.function);
    if (const auto* sink = dyn_cast_or_null<Expr>(end.statement); sink && chain.endsWide)
      steps.sinks.insert(sink);
  }
  // An earlier cast may make a later one needless.
  std::multimap<std::array<SourceLocation::UIntTy, 3>, const Expr*> order;
  for (const Expr* each : steps.operations.takeVector())
    order.insert({{source.sources.getFileLoc(each->getEndLoc()).getRawEncoding(),
                   each->getEndLoc().getRawEncoding(), ~each->getBeginLoc().getRawEncoding()},
                  each});
  steps.operations.insert_range(llvm::make_second_range(order));
  return steps;
}

}  // namespace widthlint::repair
