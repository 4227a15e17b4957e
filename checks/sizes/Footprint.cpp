#include "checks/sizes/Footprint.h"

#include "checks/analysis/Interval.h"
#include "checks/model/Traversal.h"
#include "checks/sizes/Arguments.h"
#include "checks/sizes/Limits.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {

namespace {

/// The least that the tensor of `axis` weighs, were that axis this long.
Int bytesWithAxis(Call& call, ValueId axis, Int length) {
  const Structure& structure = call.roles().structure();
  const Int elements = elementsOfTensor(structure, axis, [&](ValueId member) {
    if (member == axis) return length;
    return structure.program()[member].axis.position == 0 ? 1 : call[member];
  });
  return saturatingProduct(elements, kLeastElementBytes);
}

/// In `T = end - start if packed else x.shape[1]`, a table's entries give the length of an axis of
/// `x`. The tensor is then that long, even if this kernel addresses only a summary of it.
Int bytesOfRaggedTensor(Call& call, ValueId subject, ValueId entry) {
  const Structure& structure = call.roles().structure();
  const Program& program = structure.program();
  Int most = 0;
  const auto weigh = [&](ValueId length, ValueId axis) {
    if (program[axis].op == Op::Input && program[axis].axis.measure == Measure::Size &&
        dependsOn(program.values, length, [&](ValueId id) { return id == entry; }))
      most = std::max(most, bytesWithAxis(call, axis, call[length]));
  };
  Traversal traversal(program.values);
  for (std::vector<ValueId> open{subject}; !open.empty();) {
    const ValueId root = open.back();
    open.pop_back();
    traversal.visit(
        root, [&](ValueId id) { return structure.varies(id) && !program[id].type.isBool(); },
        [&](ValueId id) {
          for (const Bound& bound : structure.boundsOf(id)) open.push_back(bound.size);
          if (program[id].op != Op::Select) return;
          const auto [test, a, b] = program[id].operands;
          weigh(a, program.skipConversions(b));
          weigh(b, program.skipConversions(a));
        });
  }
  return most;
}

/// How many tasks the blocks share out in the loop that the step bounds or lies in.
Int tasksAround(Call& call, const FailingStep& step) {
  const Structure& structure = call.roles().structure();
  const Program& program = structure.program();
  if (structure.countsTasks(step.sink.value)) return std::max(step.intended, call[step.sink.value]);
  for (GuardId id = step.sink.guard; id != kAlways; id = program.guards[id].parent)
    if (const Value& test = program[program.skipConversions(program.guards[id].condition)];
        isOrdering(test.op) && structure.countsTasks(test.operands[1]))
      return call[test.operands[1]];
  return 0;
}

}  // namespace

Int footprintOf(Call& call, const FailingStep& step, llvm::ArrayRef<ValueId> grown, Int least) {
  const Sink& sink = step.sink;
  const Roles& roles = call.roles();
  Int bytes = std::max(call.bytes(sink), least);
  if (sink.kind == SinkKind::Access)
    bytes = std::max(bytes, (step.intended + 1) *
                                (sink.elementSize != 0 ? sink.elementSize : kLeastElementBytes));
  else if (sink.kind != SinkKind::Launch)
    bytes = std::max(bytes, step.intended);
  if (step.wrapped != kNoValue)
    if (const Int inside = call.elementsInside(roles.buffers().inputsBehind(step.wrapped));
        inside > 1 && !roles.structure().varies(step.wrapped))
      bytes = std::max(bytes, saturatingProduct(call[step.wrapped], inside * kUsualElementBytes));
  bytes = std::max(bytes, saturatingProduct(tasksAround(call, step), kLeastRowBytes));
  for (const ValueId size : grown) {
    const Value& input = roles.structure().program()[size];
    if (input.kind == InputKind::Table)
      bytes = std::max(bytes, bytesOfRaggedTensor(call, sink.value, size));
    for (const ValueId twin : roles.buffers().twinsOf(size))
      bytes = std::max(bytes, bytesWithAxis(call, twin, call[size]));
    if (input.axis.tensor == 0 && input.kind != InputKind::Count) continue;
    // Where the accesses do not show the whole tensor, they do not show its result either.
    const Int tensor = saturatingProduct(call.elementsOfTensor(size), kLeastElementBytes);
    if (bytes < tensor / 2) bytes = saturatingProduct(tensor, 2);
    bytes = std::max(bytes, tensor);
  }
  // Whatever a size counts takes a byte, even where no access shows that.
  for (const ValueId size : grown) bytes = std::max(bytes, call[size]);
  return bytes;
}

bool overfillsSharedMemory(const Roles& roles, const Sink& sink, ValueId size, Int value) {
  if (sink.launch == kOnHost) return false;
  const Program& program = roles.structure().program();
  return llvm::any_of(roles.structure().sharedMemorySizes(), [&](const Sink* shared) {
    if (shared->origin != program.launches[sink.launch].origin ||
        !program.isUnder(sink.guard, shared->guard))
      return false;
    Call call(roles, {Scale::Small}, {});
    const Int before = call[shared->value];
    call.set(size, value);
    return call[shared->value] > std::max(before, kMostSharedBytes);
  });
}

}  // namespace widthlint
