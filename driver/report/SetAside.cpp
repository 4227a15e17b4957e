#include "driver/report/SetAside.h"

#include <set>

namespace widthlint {

void setAside(ReportedFinding& finding, const std::string& why) {
  if (finding.level == Level::Low) return;
  finding.ownLevel = std::exchange(finding.level, Level::Low);
  finding.notes.push_back("low: " + why);
}

void recordSetAside(Report& report, Level least) {
  for (const ReportedFinding& finding : report.findings) {
    if (!finding.ownLevel || *finding.ownLevel < least) continue;
    ReportedFinding& original = report.setAside.emplace_back(finding);
    original.level = *finding.ownLevel;
    original.ownLevel.reset();
    original.notes.pop_back();
  }
}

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
