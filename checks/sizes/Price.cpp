#include "checks/sizes/Price.h"

#include "checks/analysis/Interval.h"

namespace widthlint {

Int priceOf(Call& call, const FailingStep& step, llvm::ArrayRef<ValueId> grown, Int least) {
  const Sink& sink = step.sink;
  const Roles& roles = call.roles();
  Int bytes = std::max(call.bytes(sink), least);
  if (sink.kind == SinkKind::Access)
    bytes = std::max(bytes, (step.intended + 1) *
                                (sink.elementSize != 0 ? sink.elementSize : kLeastElementBytes));
  else if (sink.kind != SinkKind::Launch)
    bytes = std::max(bytes, step.intended);
  if (step.wrapped != kNoValue)
    if (const Int inside = call.elementsInside(roles.buffers().inputsBehind(step.wrapped));
        inside > 1 && !roles.structure().varies(step.wrapped))
      bytes = std::max(bytes, saturatingProduct(call[step.wrapped], inside * kUsualElementBytes));
  for (const ValueId size : grown) {
    const Value& input = roles.structure().program()[size];
    if (input.axis.tensor == 0 && input.kind != InputKind::Count) continue;
    // Where the accesses do not show the whole tensor, they do not show its result either.
    const Int tensor = saturatingProduct(call.elementsOfTensor(size), kLeastElementBytes);
    if (bytes < tensor / 2) bytes = saturatingProduct(tensor, 2);
    bytes = std::max(bytes, tensor);
  }
  return bytes;
}

}  // namespace widthlint
