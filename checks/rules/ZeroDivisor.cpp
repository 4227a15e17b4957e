#include "checks/rules/Rule.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

bool isResource(const Value& value) { return value.op == Op::Input && isResource(value.kind); }

/// A count of whole chunks, as in `n / 4096`, is 0 for a small input. A rounded-up one is not.
bool isFloorCount(const Program& program, ValueId id) {
  id = program.skipConversions(id);
  if (program[id].op != Op::Div || !program.constantOf(program[id].operands[1])) return false;
  id = program.skipConversions(program[id].operands[0]);
  return program[id].op == Op::Input && program[id].kind != InputKind::Tunable &&
         program[id].kind != InputKind::Unknown;
}

bool sizesALaunch(const Program& program, ValueId result, ValueId divisor) {
  const auto isResult = [&](ValueId id) { return id == result; };
  const auto isDivisor = [&](ValueId id) { return id == program.skipCopies(divisor); };
  return std::ranges::any_of(program.sinks, [&](const Sink& sink) {
    return sink.kind == SinkKind::Launch &&
           (dependsOn(program.values, sink.value, isResult) ||
            (isFloorCount(program, divisor) && dependsOn(program.values, sink.value, isDivisor)));
  });
}

/// An occupancy estimate divides by a resource, or shares one out.
bool concerns(const Program& program, const Sink& sink) {
  if (sink.kind != SinkKind::Divisor) return false;
  const auto usesResource = [&](ValueId id) { return isResource(program[id]); };
  const bool sharesOutMemory =
      dependsOn(program.values, program[sink.context].operands[0], usesResource) &&
      std::ranges::any_of(program.sinks, [&](const Sink& other) {
        return other.target == "shared memory" &&
               dependsOn(program.values, other.value, [&](ValueId id) {
                 return program[id].op == Op::Copy &&
                        dependsOn(program.values, sink.value,
                                  [&](ValueId used) { return used == id; });
               });
      });
  const bool canBeZero = sharesOutMemory || isFloorCount(program, sink.value) ||
                         dependsOn(program.values, sink.value, [&](ValueId id) {
                           return usesResource(id) && program[id].low == 0;
                         });
  return canBeZero && sizesALaunch(program, sink.context, sink.value);
}

std::optional<Diagnosis> diagnose(const Fault& fault) {
  if (!fault.answer.witness) return std::nullopt;
  return Diagnosis{"the divisor in " + quote(fault.origins.describe(fault.sink.origin).text) +
                   " can be 0, which stops the launch; skip that term when it is, and keep the "
                   "other limits"};
}

}  // namespace

extern const Rule kZeroDivisor{"width-zero-divisor", Question::IsZero, concerns, diagnose};

}  // namespace widthlint
