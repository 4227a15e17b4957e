#include "checks/frontend/clang/HiddenPositions.h"

#include "checks/model/Traversal.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {

void markHiddenPositions(Program& program) {
  if (program.launches.size() != 1 || program.launches.front().visible) return;
  Traversal used(program.values);
  bool readsBlockIndex = false;
  for (const Sink& sink : program.sinks)
    used.visit(sink.value, [&](ValueId id) {
      readsBlockIndex |= program[id].op == Op::Input && program[id].kind == InputKind::BlockIndex;
    });
  if (readsBlockIndex) return;
  for (const Guard& guard : llvm::drop_begin(program.guards)) {
    const Value& test = program[program.skipNots(guard.condition)];
    if (!isOrdering(test.op)) continue;
    const unsigned lesser = program[guard.condition].op == Op::Not ? 1 : 0;
    const ValueId id = program.skipConversions(test.operands[lesser]);
    Value& position = program.values[id];
    if (position.op == Op::Input && position.kind == InputKind::Tunable && position.isUnread &&
        used.saw(id) && variesAtRunTime(program, test.operands[1 - lesser]))
      position.kind = InputKind::BlockIndex;
  }
}

}  // namespace widthlint
