#include "checks/rules/Rule.h"

namespace widthlint {
namespace {

std::optional<Diagnosis> diagnoseWrap(const Fault& fault) {
  if (fault.sink.kind != SinkKind::Launch) return std::nullopt;
  const Program& program = fault.program;
  const bool isTruncation = program.isTruncation(fault.subject);
  // A size that is truncated on its own, before any launch arithmetic, is a truncated size.
  if (isTruncation &&
      program[program.skipCopies(program[fault.subject].operands[0])].op == Op::Input &&
      program.skipCopies(fault.sink.value) != fault.subject)
    return std::nullopt;
  return Diagnosis{fault.quoted() + (isTruncation ? " is cut to " : " wraps in ") +
                   fault.typeName() + " before it sizes the launch's " + fault.sink.target};
}

bool hasLimit(const Program& /*program*/, const Sink& sink) {
  return sink.kind == SinkKind::Launch && sink.limit != 0;
}

std::optional<Diagnosis> diagnoseLimit(const Fault& fault) {
  const Sink& sink = fault.sink;
  const bool countsThreads = sink.limit == kUInt32.max();
  // Block sizes and grid.x are chosen with the limit in mind, or reach it only past any memory.
  const bool isEasyToReach = countsThreads || sink.target == "grid.y" || sink.target == "grid.z";
  return Diagnosis{.message = sink.target + " can pass " +
                              (countsThreads ? "AMD's" : "the device's") + " limit of " +
                              toString(sink.limit) + ", and the launch is then rejected",
                   .doubt = doubtIf(!isEasyToReach, ReasonKind::UnlikelyLimit)};
}

}  // namespace

extern const Rule kLaunchSize{"width-launch-size", Question::Wraps, anySink, diagnoseWrap};
extern const Rule kLaunchLimit{"width-launch-size", Question::PassesLimit, hasLimit, diagnoseLimit};

}  // namespace widthlint
