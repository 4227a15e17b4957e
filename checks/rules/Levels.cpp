#include "checks/rules/Levels.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

bool usesInput(const Program& program, ValueId root, std::initializer_list<InputKind> kinds) {
  return dependsOn(program.values, root, [&](ValueId id) {
    return program[id].op == Op::Input && std::ranges::find(kinds, program[id].kind) != kinds.end();
  });
}

bool picksARow(const Program& program, ValueId id) {
  return usesInput(program, id, {InputKind::BlockIndex, InputKind::Table});
}

bool scales(const Program& program, ValueId subject) {
  return std::ranges::any_of(arithmeticOf(program, subject), [&](ValueId id) {
    const Op op = program[id].op;
    return op == Op::Mul || op == Op::Shl || op == Op::Counter || op == Op::Negate;
  });
}

bool hasWideRowBase(const Program& program, const Sink& sink, ValueId subject) {
  const auto isRowBase = [&](ValueId id) {
    return program[id].op == Op::Mul && program[id].type.isWide() && picksARow(program, id) &&
           !dependsOn(program.values, id, [&](ValueId used) { return used == subject; });
  };
  return dependsOn(program.values, sink.value, isRowBase) ||
         (sink.context != kNoValue && dependsOn(program.values, sink.context, isRowBase));
}

}  // namespace

std::string whyShapeIsHarmless(const Program& program, const Sink& sink, ValueId subject) {
  if (program.isCut(subject) || program[subject].type.bits < 32) return {};
  if (!scales(program, subject)) return "it only adds sizes that each fit";
  if (sink.kind == SinkKind::Access && !picksARow(program, subject) &&
      hasWideRowBase(program, sink, subject))
    return "it stays inside a row whose base is 64-bit";
  return {};
}

bool leavesAsSize(const Program& program, const Sink& sink, ValueId subject, NameTable& names) {
  if (names[sink.target].mayBeLarge) return true;
  if (program.isCut(subject))
    return usesInput(program, subject, {InputKind::Count, InputKind::Stride});
  if (!scales(program, subject)) return false;
  const auto multipliesSizes = [&](ValueId id) {
    const Value& value = program[id];
    return value.op == Op::Mul && std::ranges::none_of(operandsOf(value), [&](ValueId factor) {
             return program.constantOf(factor).has_value();
           });
  };
  return program[sink.value].type.isWide() ||
         ((sink.isArgument || usesInput(program, subject, {InputKind::BlockIndex})) &&
          std::ranges::any_of(arithmeticOf(program, subject), multipliesSizes));
}

}  // namespace widthlint
