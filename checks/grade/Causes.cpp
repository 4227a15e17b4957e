#include "checks/grade/Causes.h"

#include "checks/model/Candidate.h"
#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// The name of the thread's or the loop's position that a factor is, or is a multiple of.
std::optional<std::string> positionBehind(const Program& program, ValueId id) {
  const Value& value = program[id];
  if (!value.name.empty()) {
    const bool varies = dependsOn(program.values, id, [&](ValueId used) {
      return program[used].op == Op::Input && isPosition(program[used].kind);
    });
    return varies ? std::optional(value.name) : std::nullopt;
  }
  if (value.op != Op::Copy && value.op != Op::Convert && value.op != Op::Mul) return std::nullopt;
  for (const ValueId operand : operandsOf(value))
    if (std::optional<std::string> name = positionBehind(program, operand)) return name;
  return std::nullopt;
}

/// Offsets of one function that start from the same 32-bit block index, or that are terms of one
/// buffer's addresses.
void addSharedPositions(const Fault& fault, const std::string& scope,
                        std::vector<std::string>& causes) {
  const Program& program = fault.program;
  if (fault.sink.kind != SinkKind::Access || program.isTruncation(fault.subject)) return;
  if (!fault.sink.target.empty()) causes.push_back(scope + " in " + fault.sink.target);
  Traversal(program.values)
      .visit(
          fault.subject,
          [&](ValueId id) { return program[id].type.isNarrow() && !program[id].type.isBool(); },
          [&](ValueId id) {
            if (program[id].op == Op::Input && program[id].kind == InputKind::BlockIndex)
              causes.push_back(scope + " from " + program[id].name);
          });
}

/// Sizes that one function truncates into the fields of one struct.
void addSharedStruct(const Fault& fault, const std::string& scope,
                     std::vector<std::string>& causes) {
  if (!fault.program.isTruncation(fault.subject)) return;
  for (const ValueId id : fault.answer.narrow) {
    const Value& value = fault.program[id];
    if (const size_t dot = value.name.rfind('.'); value.op == Op::Copy && dot != std::string::npos)
      causes.push_back(scope + " into " + value.name.substr(0, dot));
  }
}

}  // namespace

std::vector<std::string> causesOf(const Fault& fault, Question question, const Finding& finding) {
  const Program& program = fault.program;
  const auto placeOf = [&](OriginId origin) { return keyOf(fault.origins.describe(origin).site); };
  const std::string tag = question == Question::Wraps ? "" : finding.check;
  std::vector<std::string> causes{tag + keyOf(finding.site)};
  if (question == Question::IsZero)
    Traversal(program.values).visit(fault.subject, [&](ValueId id) {
      const Value& value = program[id];
      if (value.op == Op::Input && isResource(value.kind) && value.low == 0 &&
          value.origin != kNoOrigin)
        causes.push_back(tag + placeOf(value.origin));
    });
  const std::string scope = finding.site.file + ":" + finding.function;
  // Each branch of a dispatch launches on the same grid.
  if (question == Question::PassesLimit && fault.sink.kind == SinkKind::Launch) {
    causes.push_back(scope + " on " + fault.sink.target);
    // The kernel decides what an axis means, so its launchers change together.
    for (const Launch& launch : program.launches)
      if (launch.origin == fault.sink.origin && !launch.kernel.empty())
        causes.push_back(launch.kernel.substr(0, launch.kernel.find('<')) + " on " +
                         fault.sink.target);
  }
  // The functions that one macro defines are repaired in its body.
  if (const Origin culprit = fault.origins.describe(fault.culprit());
      culprit.definition.line != 0 && startOf(culprit.site) == startOf(finding.entry))
    causes.push_back(tag + "macro " + keyOf(culprit.definition));
  // No wider type lifts the limit of grid.y or grid.z.
  if (fault.sink.kind == SinkKind::Launch &&
      (question == Question::Wraps || fault.sink.target == "grid.x"))
    causes.push_back(placeOf(fault.sink.origin) + fault.sink.target);
  if (question != Question::Wraps) return causes;
  addSharedPositions(fault, scope, causes);
  addSharedStruct(fault, scope, causes);

  causes.push_back(finding.function + " " + fault.origins.describe(fault.culprit()).text);
  // A counter and the bound that it runs to are widened together.
  if (fault.sink.kind == SinkKind::BoundsTest || fault.sink.kind == SinkKind::LoopStep)
    causes.push_back(placeOf(fault.sink.origin));
  // Two launchers of one kernel share its position, but not the sizes that they get wrong.
  const std::string entry = " under " + keyOf(finding.entry);
  for (const ValueId id : fault.positions) causes.push_back(placeOf(program[id].origin) + entry);
  for (const ValueId id : fault.answer.narrow) {
    if (program[id].origin != kNoOrigin) {
      const std::string place = placeOf(program[id].origin);
      causes.insert(causes.end(), {place, place + entry});
    }
    if (program[id].op != Op::Mul) continue;
    // `row * lda` and `row * ldb` both come from a narrow `row`.
    for (const ValueId factor : operandsOf(program[id]))
      if (const std::optional<std::string> name = positionBehind(program, factor))
        causes.push_back(scope + " by " + *name);
  }
  return causes;
}

}  // namespace widthlint
