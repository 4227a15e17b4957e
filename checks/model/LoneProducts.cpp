#include "checks/model/LoneProducts.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Every comparison is searched, and a product is rarely further from one than this.
constexpr int kMostStepsToProduct = 4;

ValueId productIn(const Program& program, ValueId id, int steps) {
  const bool isWidened = program[id].type.isWide();
  id = program.sourceOf(id);
  const Value& value = program[id];
  const auto [a, b, unused] = value.operands;
  if (program.isTruncation(id)) {
    const Value& whole = program[program.sourceOf(a)];
    return whole.op == Op::Input && whole.kind == InputKind::Count ? id : kNoValue;
  }
  // Whoever widens a multiple of one size expects it to be large.
  if (value.op == Op::Mul && value.type.isNarrow() &&
      (isWidened || (!program.constantOf(a) && !program.constantOf(b))))
    return id;
  if (steps == 0 || !llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Div}, value.op))
    return kNoValue;
  const ValueId product = productIn(program, a, steps - 1);
  if (product == kNoValue) return productIn(program, b, steps - 1);
  // `a * b / b != a` looks for the overflow.
  const bool isUndone =
      value.op == Op::Div && std::ranges::any_of(operandsOf(program[product]), [&](ValueId factor) {
        return program.sourceOf(factor) == program.sourceOf(b);
      });
  return isUndone ? kNoValue : product;
}

/// Until the end, its context is the product.
bool isTentative(const Sink& sink) {
  return sink.kind == SinkKind::Size && sink.context != kNoValue;
}

}  // namespace

void addSinkForProduct(Builder& builder, ValueId value, const char* use, OriginId origin) {
  if (origin == kNoOrigin) return;
  if (const ValueId product = productIn(builder.program(), value, kMostStepsToProduct);
      product != kNoValue)
    builder.addSink({.kind = SinkKind::Size,
                     .value = value,
                     .origin = origin,
                     .target = use,
                     .context = product,
                     .isArgument = true});
}

void dropSinksOfUsedProducts(Program& program) {
  if (std::ranges::none_of(program.sinks, isTentative)) return;
  Traversal used(program.values);
  for (const Sink& sink : program.sinks)
    if (!isTentative(sink))
      used.visit(
          sink.value, [&](ValueId id) { return !program[id].type.isBool(); }, [](ValueId) {});
  // What is computed from a position or from data is no size.
  const auto isMadeOfSizes = [&](ValueId product) {
    return !dependsOn(program.values, product, [&](ValueId id) {
      return program[id].op == Op::Input && isPosition(program[id].kind);
    });
  };
  std::erase_if(program.sinks, [&](const Sink& sink) {
    return isTentative(sink) && (used.saw(sink.context) || !isMadeOfSizes(sink.context));
  });
  for (Sink& sink : program.sinks)
    if (isTentative(sink)) sink.context = kNoValue;
}

}  // namespace widthlint
