#include "checks/frontend/clang/NegativeStrides.h"

#include "checks/model/Builder.h"
#include "checks/model/Traversal.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// An item of a field such as `strides[]`. What a library's accessor gives has a kind of its own.
bool isListedStride(const Value& value) {
  return value.op == Op::Input && value.kind == InputKind::Parameter &&
         value.axis.measure == Measure::Stride && value.type.isSigned;
}

/// One that is a factor of an unsigned 32-bit product in `offset`.
std::optional<ValueId> strideInUnsignedProduct(const Program& program, ValueId offset) {
  std::optional<ValueId> stride;
  Traversal(program.values)
      .visit(
          offset, [&](ValueId id) { return !stride && !program[id].type.isBool(); },
          [&](ValueId id) {
            if (program[id].op != Op::Mul || program[id].type != kUInt32) return;
            for (const ValueId factor : operandsOf(program[id]))
              if (isListedStride(program[program.skipConversions(factor)]))
                stride = program.skipConversions(factor);
          });
  return stride;
}

void addNegated(Builder& builder, Sink sink, ValueId stride) {
  const Program& program = builder.program();
  Value magnitude = program[stride];
  magnitude.name.insert(0, "-");
  // An origin tells the analysis that the value is meant to be negative.
  llvm::DenseMap<ValueId, ValueId> twins{
      {stride, builder.negate(builder.add(std::move(magnitude)), sink.origin)}};
  Traversal traversal(program.values);
  const auto twinOf = [&](ValueId root) {
    traversal.visit(root, [&](ValueId id) {
      Value twin = program[id];
      for (ValueId& operand : std::span(twin.operands).first(operandCount(twin.op)))
        operand = twins.lookup_or(operand, operand);
      if (twin.operands != program[id].operands) twins[id] = builder.add(std::move(twin));
    });
    return twins.lookup_or(root, root);
  };
  std::vector<Guard> path;
  for (GuardId id = sink.guard; id != kAlways; id = program.guards[id].parent)
    path.push_back(program.guards[id]);
  builder.setGuard(kAlways);
  for (const Guard& guard : llvm::reverse(path)) builder.assume(twinOf(guard.condition), kNoOrigin);
  builder.assume(builder.exception("'" + program[stride].name + "' is negative"), kNoOrigin);
  sink.guard = builder.guard();
  sink.value = twinOf(sink.value);
  if (builder.reachable()) builder.edit().sinks.push_back(std::move(sink));
}

}  // namespace

Program withNegativeStrides(Program program) {
  if (llvm::none_of(program.values, isListedStride)) return program;
  Builder builder(std::move(program));
  // A dispatch repeats an access, and one finding for it is enough.
  llvm::DenseSet<OriginId> done;
  for (const Sink& sink : std::vector(builder.program().sinks))
    if (sink.kind == SinkKind::Access && done.insert(sink.origin).second)
      if (const auto stride = strideInUnsignedProduct(builder.program(), sink.value))
        addNegated(builder, sink, *stride);
  return std::move(builder).release();
}

}  // namespace widthlint
