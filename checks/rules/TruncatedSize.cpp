#include "checks/rules/Rule.h"

namespace widthlint {
namespace {

std::optional<Diagnosis> diagnose(const Fault& fault) {
  const Program& program = fault.program;
  if (!program.isTruncation(fault.subject)) return std::nullopt;
  const IntType from = program[program[fault.subject].operands[0]].type;
  return Diagnosis{fault.quoted() + " is cut from " + displayName(from) + " to " +
                   fault.typeName()};
}

}  // namespace

extern const Rule kTruncatedSize{"width-truncated-size", Question::Wraps, anySink, diagnose};

}  // namespace widthlint
