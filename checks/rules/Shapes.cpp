#include "checks/rules/Shapes.h"

#include "checks/analysis/Demand.h"
#include "checks/model/Traversal.h"
#include "checks/rules/Inputs.h"
#include "checks/rules/Magnitude.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint {
namespace {

bool picksARow(const Program& program, ValueId id) {
  return usesInput(program, id, {InputKind::BlockIndex, InputKind::Table});
}

bool scales(const Program& program, ValueId subject) {
  return std::ranges::any_of(arithmeticOf(program, subject), [&](ValueId id) {
    const Op op = program[id].op;
    return op == Op::Mul || op == Op::Shl || op == Op::Counter || op == Op::Negate;
  });
}

bool multipliesSizes(const Program& program, ValueId subject) {
  const auto isConstant = [&](ValueId factor) { return program.constantOf(factor).has_value(); };
  return std::ranges::any_of(arithmeticOf(program, subject), [&](ValueId id) {
    return program[id].op == Op::Mul && std::ranges::none_of(operandsOf(program[id]), isConstant);
  });
}

/// `(n + workers - 1) / workers * worker`, which stays near `n`.
bool startsAShare(const Program& program, ValueId subject) {
  const auto isShare = [&](ValueId id) {
    const Value& value = program[program.skipCopies(id)];
    return value.op == Op::Div && program[program.skipCopies(value.operands[1])].op == Op::Input;
  };
  const auto isWorker = [&](ValueId id) {
    const Value& value = program[program.skipCopies(id)];
    const llvm::StringRef name = value.name;
    return value.op == Op::Input && (name.ends_with(".ith") || name == "ith" ||
                                     name.ends_with("rank") || name.ends_with("tid"));
  };
  bool hasShare = false;
  for (const ValueId id : arithmeticOf(program, subject)) {
    if (program[id].op != Op::Mul) continue;
    const auto [a, b, unused] = program[id].operands;
    if (!(isShare(a) && isWorker(b)) && !(isShare(b) && isWorker(a))) return false;
    hasShare = true;
  }
  return hasShare;
}

bool hasWideRowBase(const Program& program, const Sink& sink, ValueId subject) {
  const auto isRowBase = [&](ValueId id) {
    return program[id].op == Op::Mul && program[id].type.isWide() && picksARow(program, id) &&
           !dependsOn(program.values, id, [&](ValueId used) { return used == subject; });
  };
  return dependsOn(program.values, sink.value, isRowBase) ||
         (sink.context != kNoValue && dependsOn(program.values, sink.context, isRowBase));
}

bool passesOnlyANarrowCount(const Launch& launch, const Program& program, NameTable& names) {
  const auto isWide = [&](const KernelArgument& each) { return program[each.value].type.isWide(); };
  const auto isCount = [&](const KernelArgument& each) { return names[each.name].mayBeLarge; };
  return std::ranges::none_of(launch.arguments, isWide) &&
         std::ranges::any_of(launch.arguments, isCount);
}

/// A launch out of sight is taken to size its grid by the sizes that it passes.
bool needsOversizedGrid(const Program& program, const Sink& sink, ValueId subject,
                        const Roles& roles, NameTable& names) {
  const Launch* launch = sink.launch == kOnHost ? nullptr : &program.launches[sink.launch];
  // In Python, the count's type grows with its value.
  if ((launch && launch->visible) || program.hasInferredWidths || roles.hasWideBound(subject))
    return false;
  const auto usesSizes = [&](ValueId id) {
    return usesInput(program, id, {InputKind::Parameter, InputKind::Table});
  };
  const bool usesGrid = usesInput(program, subject, {InputKind::BlockIndex, InputKind::GridSize});
  if (program.isCut(subject)) return usesGrid && !usesSizes(subject);
  if (std::ranges::any_of(arithmeticOf(program, subject),
                          [&](ValueId id) { return program[id].op == Op::Mul && usesSizes(id); }))
    return false;
  return (usesGrid && roles.hasNarrowBound(subject)) ||
         (launch && !program[sink.value].type.isWide() &&
          passesOnlyANarrowCount(*launch, program, names));
}

bool usesLargeWideInput(const Program& program, ValueId root, NameTable& names) {
  return dependsOn(program.values, root, [&](ValueId id) {
    const Value& value = program[id];
    if (value.op != Op::Input || !value.type.isWide() || value.kind == InputKind::Dimension)
      return false;
    return value.kind == InputKind::Count || value.kind == InputKind::Stride ||
           names[value.name].mayBeLarge;
  });
}

bool cutsACount(const Program& program, ValueId subject) {
  return program.isCut(subject) && !usesInput(program, subject, {InputKind::Dimension}) &&
         usesInput(program, subject, {InputKind::Count});
}

/// For a value that leaves the visible code, where no access shows what it is.
bool looksLikeElements(const Program& program, const Sink& sink, ValueId subject,
                       NameTable& names) {
  if (program.isCut(subject))
    return usesLargeWideInput(program, subject, names) ||
           typicalBits(program, subject, names) > kBitsOfTwoDimensions;
  if (picksARow(program, subject) && !restsOnGuesses(program, subject)) return true;
  const bool scalesACount =
      multipliesSizes(program, subject) && dependsOn(program.values, subject, [&](ValueId id) {
        return program[id].op == Op::Input && names[program[id].name].mayBeLarge;
      });
  return (scalesACount || typicalBits(program, subject, names) >= kBitsOfTwoDimensions) &&
         (program[sink.value].type.isWide() || names[sink.target].mayBeLarge ||
          picksARow(program, subject));
}

/// `(n + m - 1) / m`, with `subject` as its dividend.
bool roundsUp(const Program& program, const Sink& sink, ValueId subject) {
  return program[subject].op == Op::Sub && program.constantOf(program[subject].operands[1]) == 1 &&
         dependsOn(program.values, sink.value, [&](ValueId id) {
           return program[id].op == Op::Div && program[id].operands[0] == subject;
         });
}

/// `whole` is the value before the cut.
std::string whyCutIsHarmless(const Program& program, ValueId whole, const Roles& roles) {
  if (isWideByGuess(program, whole))
    return "it is cut only if a type that is not visible has 64 bits";
  if (roles.isRowStride(whole)) return "it is the stride of a matrix, so it needs a very long row";
  return {};
}

}  // namespace

std::string whyShapeIsHarmless(const Program& program, const Sink& sink, ValueId subject,
                               const Roles& roles, NameTable& names) {
  if (program[subject].type.bits < 16) return "an 8-bit value is usually a code, not a size";
  if (program[subject].type.bits < 32) return {};
  if (needsOversizedGrid(program, sink, subject, roles, names))
    return "it needs a grid larger than the kernel's 32-bit sizes call for";
  if (roles.countsRows(subject) && !cutsACount(program, subject))
    return "it counts rows, and 2^31 rows of a usual length do not fit in memory";
  if (roles.leavesOutInnerAxis(subject))
    return "it leaves out the tensor's inner axis, so it counts rows";
  if (sink.kind == SinkKind::Size && sink.limit == 0 &&
      !looksLikeElements(program, sink, subject, names))
    return "nothing shows that it counts elements";
  if (program.isCut(subject)) return whyCutIsHarmless(program, program[subject].operands[0], roles);
  if (sink.readsIndices) return "it needs a table of more than 2^31 indices";
  if (!scales(program, subject)) return "it only adds sizes that each fit";
  if (startsAShare(program, subject))
    return "it needs a worker's number above the count of workers";

  if (sink.kind == SinkKind::Access && !picksARow(program, subject) &&
      hasWideRowBase(program, sink, subject))
    return "it stays inside a row whose base is 64-bit";
  return {};
}

bool leavesAsSize(const Program& program, const Sink& sink, ValueId subject, NameTable& names) {
  if (names[sink.target].mayBeLarge || roundsUp(program, sink, subject)) return true;
  if (program.isCut(subject)) return usesLargeWideInput(program, subject, names);
  if (!scales(program, subject)) return false;
  return program[sink.value].type.isWide() ||
         ((sink.isArgument || usesInput(program, subject, {InputKind::BlockIndex})) &&
          multipliesSizes(program, subject));
}

}  // namespace widthlint
