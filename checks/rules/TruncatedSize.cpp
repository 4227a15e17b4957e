#include "checks/rules/Rule.h"

#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

std::optional<Diagnosis> diagnose(const Fault& fault) {
  const Program& program = fault.program;
  if (!program.isCut(fault.subject)) return std::nullopt;
  const IntType from = program[program[fault.subject].operands[0]].type;
  // `std::accumulate` takes its type from its initial value, which is then the step to change.
  const bool isLiteral =
      llvm::isDigit(fault.quoted()[1]) &&
      program[program.skipCopies(program[fault.subject].operands[0])].op == Op::Input;
  return Diagnosis{(isLiteral ? "the total that starts at " : "") + fault.quoted() +
                   " is cut from " + displayName(from) + " to " + fault.typeName()};
}

}  // namespace

extern const Rule kTruncatedSize{"width-truncated-size", Question::Wraps, anySink, diagnose};

}  // namespace widthlint
