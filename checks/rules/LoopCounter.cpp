#include "checks/analysis/Inputs.h"
#include "checks/model/Traversal.h"
#include "checks/rules/Rule.h"

namespace widthlint {
namespace {

bool hasGuessedBound(const Fault& fault) {
  const Program& program = fault.program;
  const ValueId test = program.skipNots(fault.sink.context);
  return std::ranges::any_of(operandsOf(program[test]),
                             [&](ValueId side) { return isWideByGuess(program, side); });
}

std::optional<Diagnosis> diagnose(const Fault& fault) {
  const Program& program = fault.program;
  const std::vector<ValueId> parts = arithmeticOf(program, fault.subject);
  const auto counter = std::ranges::find_if(parts.rbegin(), parts.rend(), [&](ValueId id) {
    return program[id].op == Op::Counter &&
           (fault.sink.kind == SinkKind::LoopStep || id == fault.subject);
  });
  if (counter != parts.rend()) {
    const std::string name = fault.typeName() + " counter " + quote(program[*counter].name);
    if (fault.sink.kind != SinkKind::LoopStep)
      return Diagnosis{"the " + name + " wraps as the loop adds to it"};
    if (program[fault.sink.value].type.bits > program[fault.subject].type.bits)
      return Diagnosis{"the " + name + " cannot reach its " +
                           displayName(program[fault.sink.value].type) + " bound",
                       doubtIf(hasGuessedBound(fault), ReasonKind::GuessedWidth,
                               "the type of its bound is not visible")};
    return Diagnosis{"the step of the " + name + " wraps past the loop's bound"};
  }
  const std::optional<ValueId> widening = fault.widening();
  if (!widening || fault.sink.kind != SinkKind::LoopStep) return std::nullopt;
  const bool isStep = program[*widening].op == Op::Counter;
  if (!isStep) return std::nullopt;
  return Diagnosis{"the loop's step " + fault.quoted() + " wraps in " + fault.typeName()};
}

}  // namespace

extern const Rule kLoopCounter{"width-loop-counter", Question::Wraps, anySink, diagnose};

}  // namespace widthlint
