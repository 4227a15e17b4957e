#include "driver/report/SetAside.h"

#include <set>

namespace widthlint {

void restoreSetAside(Report& report) {
  const auto keyOf = [](const ReportedFinding& finding) {
    return std::tuple(finding.unit, finding.site, finding.check, finding.fingerprint);
  };
  std::set<std::invoke_result_t<decltype(keyOf), const ReportedFinding&>> restored;
  for (const ReportedFinding& finding : report.setAside) restored.insert(keyOf(finding));

  // A report of low findings holds them twice.
  for (ReportedFinding& finding : withDuplicates(std::exchange(report.findings, {})))
    if (!restored.contains(keyOf(finding))) report.findings.push_back(std::move(finding));
  for (ReportedFinding& finding : std::exchange(report.setAside, {}))
    report.findings.push_back(std::move(finding));
}

}  // namespace widthlint
