#include "checks/rules/Rule.h"

namespace widthlint {
namespace {

bool isContract(const Program& /*program*/, const Sink& sink) {
  return sink.kind == SinkKind::Size && sink.limit != 0;
}

std::optional<Diagnosis> diagnose(const Fault& fault) {
  if (!fault.answer.witness) return std::nullopt;
  return Diagnosis{"nothing on the way to this call ensures the contract " +
                   quote(fault.sink.target)};
}

}  // namespace

extern const Rule kBrokenContract{"width-weak-guard", Question::PassesLimit, isContract, diagnose};

}  // namespace widthlint
