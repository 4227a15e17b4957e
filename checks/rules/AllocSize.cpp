#include "checks/rules/Rule.h"

namespace widthlint {
namespace {

std::optional<Diagnosis> diagnose(const Fault& fault) {
  if (fault.sink.kind != SinkKind::Allocation) return std::nullopt;
  const bool isCut = fault.program.isCut(fault.subject);
  return Diagnosis{fault.quoted() + (isCut ? " is cut to " : " wraps in ") + fault.typeName() +
                   " before it sizes " + quote(fault.sink.target)};
}

}  // namespace

extern const Rule kAllocSize{"width-alloc-size", Question::Wraps, anySink, diagnose};

}  // namespace widthlint
