#include "checks/rules/Rule.h"

namespace widthlint {
namespace {

std::optional<Diagnosis> diagnose(const Fault& fault) {
  if (fault.sink.kind != SinkKind::Allocation) return std::nullopt;
  const bool isTruncation = fault.program.isTruncation(fault.subject);
  return Diagnosis{fault.quoted() + (isTruncation ? " is cut to " : " wraps in ") +
                   fault.typeName() + " before it sizes " + quote(fault.sink.target)};
}

}  // namespace

extern const Rule kAllocSize{"width-alloc-size", Question::Wraps, anySink, diagnose};

}  // namespace widthlint
