#include "driver/project/Examples.h"

#include "driver/project/Discovery.h"
#include "driver/report/Paths.h"
#include "driver/report/SetAside.h"

namespace widthlint {

void lowerHostCodeOfExamples(Report& part, const std::string& projectTop) {
  const auto isOnHost = [](const Chain& chain) {
    return !chain.launch && chain.sink.kind != SinkKind::Launch &&
           std::ranges::none_of(chain.nodes, [](const Value& node) {
             return node.op == Op::Input && node.kind >= InputKind::BlockIndex;
           });
  };
  for (ReportedFinding& finding : part.findings) {
    const std::string path = relativePath(finding.site.file, projectTop);
    if (finding.chain && isOnHost(*finding.chain) && isInside(finding.site.file, projectTop) &&
        isInTestOrExampleFolder(path))
      setAside(finding, "it is host code of a test or an example");
  }
}

}  // namespace widthlint
