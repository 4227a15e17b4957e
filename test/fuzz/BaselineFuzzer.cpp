#include "driver/gate/baseline/Baseline.h"

// Whatever is read can be matched against a report, and can be read again after it is written.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace widthlint;
  auto read = llvm::expectedToOptional(parseBaseline({data, size}));
  if (!read) return 0;
  Report report{.root = "/nonexistent"};
  for (const KnownFinding& entry : *read) {
    ReportedFinding& finding = report.findings.emplace_back();
    finding.check = entry.check;
    finding.fingerprint = entry.fingerprint;
  }
  recognizeFindings(report, *read);
  const auto again = llvm::expectedToOptional(parseBaseline(formatBaseline(*read)));
  if (!again || again->size() != read->size()) abort();
  return 0;
}
