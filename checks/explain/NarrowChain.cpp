#include "checks/explain/NarrowChain.h"

#include "checks/model/Traversal.h"

namespace widthlint {

NarrowChain narrowChainOf(const Fault& fault) {
  const Program& program = fault.program;
  const Sink& sink = fault.sink;
  const bool mustEndNarrow =
      program[sink.value].type.isNarrow() &&
      (sink.isArgument || (sink.kind == SinkKind::Launch && sink.limit != 0));
  // The chain ends at a later cut, which is judged by itself once the value is right. Where the
  // result has to be narrow, it also ends at a step that makes the value smaller.
  std::unordered_set<ValueId> carriers{fault.subject};
  std::unordered_set<ValueId> beyond;
  Traversal(program.values).visit(sink.value, [&](ValueId id) {
    const Op op = program[id].op;
    const bool reduces = op == Op::Div || op == Op::Rem || op == Op::Shr || op == Op::Min;
    for (const ValueId operand : operandsOf(program[id])) {
      if (!carriers.contains(operand)) continue;
      carriers.insert(id);
      if (beyond.contains(operand) || program.isCut(id) || (reduces && mustEndNarrow))
        beyond.insert(id);
    }
  });
  NarrowChain chain;
  for (const ValueId id : fault.answer.narrow) {
    if (beyond.contains(id)) continue;
    chain.steps.push_back(program[id]);
    chain.isFutile |= mustEndNarrow && id == sink.value;
  }
  return chain;
}

}  // namespace widthlint
