#include "checks/rules/Rule.h"

namespace widthlint {
namespace {

std::optional<Diagnosis> diagnose(const Fault& fault) {
  const std::optional<ValueId> widening = fault.widening();
  if (!widening) return std::nullopt;
  return Diagnosis{fault.quoted() + " wraps in " + fault.typeName() + " before it is widened to " +
                   displayName(fault.program[*widening].type)};
}

}  // namespace

extern const Rule kLateWidening{"width-late-widening", Question::Wraps, anySink, diagnose};

}  // namespace widthlint
