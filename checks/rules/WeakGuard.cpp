#include "checks/rules/Rule.h"

#include "checks/analysis/Inputs.h"
#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Authors write such a constant only to keep 32-bit arithmetic safe.
bool isWidthLimit(const Program& program, ValueId id) {
  const Int limit = program.constantOf(id).value_or(0);
  return limit >= powerOfTwo(30) - 1 && limit <= powerOfTwo(32);
}

/// Whether the condition keeps a size below a 32-bit limit. A count of blocks is no such size.
bool limitsWidth(const Program& program, ValueId condition, bool holds) {
  const Value& test = program[program.skipCopies(condition)];
  const auto [a, b, unused] = test.operands;
  if (test.op == Op::Not) return limitsWidth(program, a, !holds);
  if (test.type.isBool() && (test.op == Op::And || test.op == Op::Or))
    return limitsWidth(program, a, holds) || limitsWidth(program, b, holds);
  if (!isOrdering(test.op) || !isWidthLimit(program, holds ? b : a)) return false;
  return program[program.skipCopies(holds ? a : b)].op != Op::Div;
}

/// A range check inside some helper that was called earlier protects that helper, not this chain.
bool isOnTheWay(const Fault& fault, const std::string& function) {
  const Program& program = fault.program;
  std::vector<OriginId> stations{program.entry, fault.culprit(), fault.sink.origin};
  if (fault.sink.launch != kOnHost) stations.push_back(program.launches[fault.sink.launch].origin);
  return std::ranges::any_of(stations, [&](OriginId station) {
    return fault.origins.describe(station).function == function;
  });
}

/// Python wrappers sum a tensor's extent in a loop over a rank that is not visible.
bool isUnfollowed(const Program& program, ValueId condition) {
  return program.hasInferredWidths && dependsOn(program.values, condition, [&](ValueId id) {
           const Value& value = program[id];
           return value.op == Op::Input &&
                  (value.kind == InputKind::Unknown || value.kind == InputKind::Iteration);
         });
}

std::optional<Diagnosis> diagnose(const Fault& fault) {
  const Program& program = fault.program;
  if (!fault.answer.witness) return std::nullopt;
  for (GuardId id = fault.sink.guard; id != kAlways; id = program.guards[id].parent) {
    const Guard& guard = program.guards[id];
    if (guard.origin == kNoOrigin || !limitsWidth(program, guard.condition, true)) continue;
    // The witness does not pass an assertion; it needs a build without them.
    if (fault.answer.needsReleaseBuild && usesInput(program, guard.condition, {InputKind::Release}))
      continue;
    if (!isOnTheWay(fault, fault.origins.describe(guard.origin).function)) continue;
    return Diagnosis{
        .message = "the guard " + quote(fault.origins.describe(guard.origin).text) +
                   " lets through an input for which " + fault.quoted() + " does not fit in " +
                   fault.typeName(),

        .doubt = doubtIf(isUnfollowed(program, guard.condition), ReasonKind::UnfollowedGuard),
        .weakGuard = id};
  }
  return std::nullopt;
}

}  // namespace

extern const Rule kWeakGuard{"width-weak-guard", Question::Wraps, anySink, diagnose};

}  // namespace widthlint
