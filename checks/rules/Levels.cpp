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

/// A launch out of sight is taken to size its grid by the element count that it passes.
bool walksANarrowCount(const Program& program, const Sink& sink, ValueId subject,
                       NameTable& names) {
  if (sink.launch == kOnHost || program.launches[sink.launch].visible) return false;
  if (program.hasInferredWidths) return false;  // The count's type grows with its value.
  const std::vector<KernelArgument>& arguments = program.launches[sink.launch].arguments;
  const auto isWide = [&](const KernelArgument& each) { return program[each.value].type.isWide(); };
  const auto isCount = [&](const KernelArgument& each) { return names[each.name].mayBeLarge; };
  if (std::ranges::any_of(arguments, isWide) || std::ranges::none_of(arguments, isCount))
    return false;
  if (program[sink.value].type.isWide()) return false;
  return std::ranges::none_of(arithmeticOf(program, subject), [&](ValueId id) {
    return program[id].op == Op::Mul &&
           (usesInput(program, id, {InputKind::Parameter, InputKind::Table}));
  });
}

}  // namespace

std::string whyShapeIsHarmless(const Program& program, const Sink& sink, ValueId subject,
                               NameTable& names) {
  if (program[subject].type.bits < 16) return "an 8-bit value is usually a code, not a size";
  if (program.isCut(subject) || program[subject].type.bits < 32) return {};
  if (sink.readsIndices) return "it needs a table of more than 2^31 indices";
  if (!scales(program, subject)) return "it only adds sizes that each fit";
  if (walksANarrowCount(program, sink, subject, names))
    return "it needs a grid larger than the kernel's 32-bit count calls for";
  if (sink.kind == SinkKind::Access && !picksARow(program, subject) &&
      hasWideRowBase(program, sink, subject))
    return "it stays inside a row whose base is 64-bit";
  return {};
}

bool leavesAsSize(const Program& program, const Sink& sink, ValueId subject, NameTable& names) {
  if (names[sink.target].mayBeLarge) return true;
  if (program.isCut(subject))
    return dependsOn(program.values, subject, [&](ValueId id) {
      const Value& value = program[id];
      return value.op == Op::Input && value.type.isWide() &&
             (value.kind == InputKind::Count || value.kind == InputKind::Stride ||
              names[value.name].mayBeLarge);
    });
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
