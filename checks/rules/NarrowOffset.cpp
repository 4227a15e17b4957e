#include "checks/model/LoneProducts.h"
#include "checks/rules/Rule.h"

namespace widthlint {
namespace {

std::optional<Diagnosis> diagnose(const Fault& fault) {
  const Sink& sink = fault.sink;
  std::string use = "it is used as a size";
  if (sink.kind == SinkKind::BoundsTest) use = "a bounds test";
  if (sink.target == kComparison || sink.target == kFloatConversion) use = sink.target;
  if (sink.kind == SinkKind::Access)
    use = sink.target.empty() ? "it is used as an offset" : "it indexes " + quote(sink.target);
  return Diagnosis{fault.quoted() + " wraps in " + fault.typeName() + " before " + use};
}

}  // namespace

extern const Rule kNarrowOffset{"width-narrow-offset", Question::Wraps, anySink, diagnose};

}  // namespace widthlint
