#include "driver/probe/Verdicts.h"

#include "driver/probe/chain/Evidence.h"
#include "driver/probe/device/Memory.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/WithColor.h"

namespace widthlint::probing {
namespace {

namespace json = llvm::json;

llvm::HighlightColor colorOf(std::string_view verdict) {
  if (verdict == "confirmed") return llvm::HighlightColor::Error;
  return verdict == "refuted" ? llvm::HighlightColor::Remark : llvm::HighlightColor::Warning;
}

std::string describeDevice(const json::Object& provenance) {
  std::string text = "; on " + textAt(provenance, "device_name");
  if (provenance.get("driver"))
    text += ", driver " + textAt(provenance, "driver") + ", " + textAt(provenance, "compiler");
  const uint64_t bytes = provenance.getInteger("bytes_mapped").value_or(0);
  return llvm::formatv("{0}, in {1} MiB", text, llvm::divideCeil(bytes, kMebibyte));
}

void writePlace(const Site& site, llvm::raw_ostream& out) {
  out << printable(site.file) << ':' << site.line << ':' << site.column << ": ";
}

}  // namespace

size_t countVerdicts(const Report& report, std::string_view verdict) {
  return llvm::count_if(report.findings, [&](const ReportedFinding& finding) {
    return finding.probe && finding.probe->verdict == verdict;
  });
}

void writeVerdicts(const Report& report, llvm::raw_ostream& out) {
  std::string device;
  int64_t mostBytes = -1;
  for (const ReportedFinding& finding : report.findings) {
    writePlace(finding.site, out);
    llvm::WithColor(out, colorOf(finding.probe->verdict)) << finding.probe->verdict;
    out << ": " << printable(finding.probe->summary) << " [" << printable(finding.check) << "]\n";

    const json::Value probe = llvm::cantFail(json::parse(finding.probe->json));
    if (const json::Array* notes = probe.getAsObject()->getArray("notes"))
      for (const json::Value& note : *notes) out << "  " << printable(*note.getAsString()) << '\n';
    const json::Object* provenance = probe.getAsObject()->getObject("provenance");
    if (!provenance || provenance->getInteger("bytes_mapped") <= mostBytes) continue;
    mostBytes = *provenance->getInteger("bytes_mapped");
    device = describeDevice(*provenance);
  }
  out << countVerdicts(report, "confirmed") << " confirmed, " << countVerdicts(report, "refuted")
      << " refuted, " << countVerdicts(report, "skipped") << " skipped" << device << '\n';
}

void writePlans(const Bundle& bundle, llvm::raw_ostream& out) {
  size_t prepared = 0;
  for (const auto [finding, plan] : llvm::zip(bundle.report.findings, bundle.kernels)) {
    writePlace(finding.site, out);
    if (!plan.original.unavailableBecause.empty()) {
      out << "generated probe only: " << printable(plan.original.unavailableBecause) << '\n';
      continue;
    }
    ++prepared;
    const std::string& missing = plan.repaired.unavailableBecause;
    out << "prepared " << printable(plan.original.name) << "\n  "
        << printable(missing.empty() ? "repaired: " + plan.repaired.name : "no repair: " + missing)
        << '\n';
  }
  out << "prepared " << counted(prepared, "real kernel") << " for "
      << counted(bundle.kernels.size(), "finding") << '\n';
}

}  // namespace widthlint::probing
