#include "checks/rules/Rule.h"

#include "checks/model/Totals.h"
#include "checks/model/Traversal.h"
#include "checks/model/Wording.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {

extern const Rule kAllocSize;
extern const Rule kBrokenContract;
extern const Rule kLateWidening;
extern const Rule kLaunchLimit;
extern const Rule kLaunchSize;
extern const Rule kLoopCounter;
extern const Rule kNarrowOffset;
extern const Rule kTruncatedSize;
extern const Rule kWeakGuard;
extern const Rule kZeroDivisor;

std::span<const Rule* const> allRules() {
  static constexpr std::array kRules{
      &kBrokenContract,  //
      &kLaunchLimit,     //
      &kZeroDivisor,     //
      &kWeakGuard,       //
      &kAllocSize,       //
      &kLaunchSize,      //
      &kTruncatedSize,   //
      &kLoopCounter,     //
      &kLateWidening,    //
      &kNarrowOffset,    //
  };
  return kRules;
}

bool anySink(const Program& /*program*/, const Sink& sink) {
  return sink.kind != SinkKind::Divisor;
}

std::optional<std::string> exceptionIn(const Program& program, const Answer& answer) {
  if (!answer.witness) return std::nullopt;
  for (const auto [id, node] : answer.excerpt.inputs)
    if (isException(program[id].kind) &&
        answer.witness->inputs.at(answer.excerpt.chain.nodes[node].name) != 0)
      return program[id].name;
  return std::nullopt;
}

std::string quote(std::string_view text) {
  // The quote has to leave room on the line for the rest of its message.
  constexpr size_t kMostLetters = 60;
  return "'" + shortened(text, kMostLetters) + "'";
}

OriginId Fault::culprit() const {
  if (answer.firstWrapped != kNoValue) return program[answer.firstWrapped].origin;
  for (const ValueId id : answer.narrow)
    if (program[id].origin != kNoOrigin && program[id].op != Op::Counter) return program[id].origin;
  return program[subject].origin != kNoOrigin ? program[subject].origin : sink.origin;
}

std::string Fault::quoted() const {
  const std::string text = origins.describe(culprit()).text;
  if (!truncatesTotal(program, subject)) return quote(text);
  // The culprit of a total is its initial value, if it has one.
  return (llvm::isDigit(text[0]) ? "the total that starts at " : "the total of ") + quote(text);
}

std::string Fault::typeName() const { return displayName(program[subject].type); }

std::optional<ValueId> Fault::widening() const {
  std::optional<ValueId> found;
  if (program.hasInferredWidths && sink.kind == SinkKind::BoundsTest) return found;
  Traversal(program.values).visit(sink.value, [&](ValueId id) {
    const Value& value = program[id];
    if (found || !value.type.isWide() || (value.op != Op::Convert && value.op != Op::Counter))
      return;
    const ValueId operand = program.skipCopies(value.operands[value.op == Op::Counter ? 1 : 0]);
    if (operand == subject) found = id;
  });
  return found;
}

}  // namespace widthlint
