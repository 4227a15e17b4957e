#include "checks/sizes/Shapes.h"

#include "checks/analysis/Demand.h"
#include "checks/analysis/Inputs.h"
#include "checks/model/Traversal.h"
#include "checks/sizes/Magnitude.h"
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
  llvm::DenseSet<ValueId> rows;
  llvm::DenseSet<ValueId> carriers{subject};
  bool found = false;
  Traversal traversal(program.values);
  const auto note = [&](ValueId id) {
    const Value& value = program[id];
    if (value.op == Op::Input &&
        (value.kind == InputKind::BlockIndex || value.kind == InputKind::Table))
      rows.insert(id);
    for (const ValueId operand : operandsOf(value)) {
      if (rows.contains(operand)) rows.insert(id);
      if (carriers.contains(operand)) carriers.insert(id);
    }
    found |=
        value.op == Op::Mul && value.type.isWide() && rows.contains(id) && !carriers.contains(id);
  };
  traversal.visit(sink.value, note);
  if (sink.context != kNoValue) traversal.visit(sink.context, note);
  return found;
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

}  // namespace

std::vector<Reason> doubtsAboutShape(const Program& program, const Sink& sink, ValueId subject,
                                     const Roles& roles, NameTable& names) {
  std::vector<Reason> doubts;
  const auto doubtIf = [&](bool holds, Why why, const char* text = "") {
    if (holds) doubts.push_back(because(why, text));
  };
  doubtIf(program[subject].type.bits < 16, Why::ByteValue);
  if (program[subject].type.bits < 32) return doubts;
  doubtIf(needsOversizedGrid(program, sink, subject, roles, names), Why::OversizedGrid,
          "it needs a grid larger than the kernel's 32-bit sizes call for");
  if (roles.countsRows(subject) && !cutsACount(program, subject))
    doubts.push_back(because(Why::CountsRows));
  else
    doubtIf(roles.leavesOutInnerAxis(subject), Why::CountsRows,
            "it leaves out the tensor's inner axis, so it counts rows");
  doubtIf(sink.kind == SinkKind::Size && sink.limit == 0 &&
              !looksLikeElements(program, sink, subject, names),
          Why::NotACount);
  if (program.isCut(subject)) {
    const ValueId whole = program[subject].operands[0];
    doubtIf(isWideByGuess(program, whole), Why::GuessedWidth);
    doubtIf(roles.isRowStride(whole), Why::RowStride);
    return doubts;
  }
  doubtIf(sink.readsIndices, Why::IndexTable);
  // A difference of positions is wrong below zero, at any size.
  const bool isBelowZero =
      program[subject].op == Op::Sub && !program[subject].type.isSigned &&
      !usesInput(
          program, subject,
          {InputKind::Parameter, InputKind::Dimension, InputKind::Stride, InputKind::Count,
           InputKind::Table, InputKind::Unknown, InputKind::Iteration, InputKind::BlockIndex});
  doubtIf(!scales(program, subject) && !isBelowZero, Why::OnlyAdds);
  doubtIf(startsAShare(program, subject), Why::WorkerShare);
  doubtIf(sink.kind == SinkKind::Access && !picksARow(program, subject) &&
              program[subject].op != Op::Negate && hasWideRowBase(program, sink, subject),
          Why::WideRowBase);
  return doubts;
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
