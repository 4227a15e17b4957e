#include "checks/model/Contracts.h"

namespace widthlint {
namespace {

/// A contract is checked as a size with a limit.
void checkCaller(Builder& builder, ValueId condition, Sink sink) {
  const Op op = builder.program()[condition].op;
  const auto [a, b, unused] = builder.program()[condition].operands;
  if (op == Op::And) {
    for (const ValueId part : {a, b}) checkCaller(builder, part, sink);
    return;
  }
  if (isOrdering(op)) sink.limit = builder.constantOf(b).value_or(0) - (op == Op::Less);
  if (sink.limit > 0) {
    sink.value = builder.convert(a, kInt64);
  } else {
    sink.limit = 1;
    sink.value =
        builder.select(condition, builder.constant(1, kInt64), builder.constant(2, kInt64));
  }
  builder.addSink(std::move(sink));
}

}  // namespace

void addContract(Builder& builder, ValueId condition, const std::string& text, OriginId call) {
  if (call != kNoOrigin)
    checkCaller(builder, condition, {.kind = SinkKind::Size, .origin = call, .target = text});
  builder.assume(condition, kNoOrigin);
}

}  // namespace widthlint
