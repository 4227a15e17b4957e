#include "checks/analysis/Inputs.h"

#include <algorithm>

#include "checks/model/Traversal.h"

namespace widthlint {

bool usesInput(const Program& program, ValueId root, std::initializer_list<InputKind> kinds) {
  return dependsOn(program.values, root, [&](ValueId id) {
    return program[id].op == Op::Input && std::ranges::find(kinds, program[id].kind) != kinds.end();
  });
}

bool isWideByGuess(const Program& program, ValueId id) {
  bool isGuessed = false;
  bool isDeclared = false;
  Traversal(program.values)
      .visit(
          id,
          [&](ValueId part) {
            const Value& value = program[part];
            isGuessed |= value.isWidthGuessed;
            if (value.isWidthGuessed || !value.type.isWide()) return false;
            isDeclared |=
                value.op == Op::Input || (value.op == Op::Convert && value.origin != kNoOrigin &&
                                          !program[value.operands[0]].type.isWide());
            return true;
          },
          [](ValueId) {});
  return isGuessed && !isDeclared;
}

bool restsOnGuesses(const Program& program, ValueId subject) {
  bool guesses = false;
  Traversal(program.values)
      .visit(
          subject, [&](ValueId id) { return !program[id].type.isBool(); },
          [&](ValueId id) {
            const Value& value = program[id];
            guesses |= value.op == Op::Input &&
                       (value.kind == InputKind::Unknown || value.kind == InputKind::Tunable);
          });
  return guesses;
}

}  // namespace widthlint
