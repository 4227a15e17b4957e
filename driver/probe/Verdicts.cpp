#include "driver/probe/Verdicts.h"

#include "driver/probe/chain/Evidence.h"
#include "driver/probe/device/Memory.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/WithColor.h"

namespace widthlint::probing {
namespace {

namespace json = llvm::json;

/// From the strongest.
constexpr std::pair<std::string_view, std::string_view> kEvidence[] = {
    {"entry", "entry point"},
    {"kernel", "real kernel"},
    {"layouts", "both layouts"},
    {"generated", "generated probe"}};

llvm::HighlightColor colorOf(std::string_view verdict) {
  if (verdict == "confirmed" || verdict == "latent") return llvm::HighlightColor::Error;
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

void writeTotals(const Report& report, const std::string& device, llvm::raw_ostream& out) {
  out << countVerdicts(report, "confirmed") << " confirmed, " << countVerdicts(report, "refuted")
      << " refuted, ";
  for (const char* rare : {"latent", "inconclusive"})
    if (const size_t count = countVerdicts(report, rare)) out << count << ' ' << rare << ", ";
  out << countVerdicts(report, "skipped") << " skipped" << printable(device) << '\n';

  std::map<std::string, std::map<std::string, size_t>, std::less<>> byEvidence;
  for (const ReportedFinding& finding : report.findings)
    if (finding.probe->verdict != "skipped")
      ++byEvidence[textAt(probeOf(finding), "evidence")][finding.probe->verdict];
  for (const auto& [kind, name] : kEvidence) {
    const auto verdicts = byEvidence.find(kind);
    if (verdicts == byEvidence.end()) continue;
    out << "  " << name << ": ";
    llvm::interleaveComma(verdicts->second, out,
                          [&](const auto& each) { out << each.second << ' ' << each.first; });
    out << (kind == "generated" ? " (arithmetic only)\n" : "\n");
  }
}

}  // namespace

json::Object probeOf(const ReportedFinding& finding) {
  if (!finding.probe) return {};
  return std::move(*llvm::cantFail(json::parse(finding.probe->json)).getAsObject());
}

std::string describeEvidence(std::string_view kind) {
  for (const auto& [known, name] : kEvidence)
    if (known == kind) return std::string(name);
  return std::string(kind);
}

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

    const json::Object probe = probeOf(finding);
    if (const json::Array* notes = probe.getArray("notes"))
      for (const json::Value& note : *notes) out << "  " << printable(*note.getAsString()) << '\n';
    const json::Object* provenance = probe.getObject("provenance");
    if (!provenance || provenance->getInteger("bytes_mapped") <= mostBytes) continue;
    mostBytes = *provenance->getInteger("bytes_mapped");
    device = describeDevice(*provenance);
  }
  writeTotals(report, device, out);
}

void writeEntryPlans(const Report& report, const EntryResults& entries, llvm::raw_ostream& out) {
  size_t prepared = 0;
  for (const auto [finding, entry] : llvm::zip(report.findings, entries.results)) {
    writePlace(finding.site, out);
    prepared += entry.name.has_value();
    out << printable(entry.name ? "prepared a call of " + *entry.name
                                : "no entry point: " + textAt(entry.plan, "unavailable"))
        << '\n';
  }
  out << "prepared " << counted(prepared, "entry point") << " for "
      << counted(report.findings.size(), "finding") << '\n';
}

void writePlans(const Bundle& bundle, llvm::raw_ostream& out) {
  size_t prepared = 0;
  for (const auto [finding, plan] : llvm::zip(bundle.report.findings, bundle.kernels)) {
    writePlace(finding.site, out);
    if (plan.original.unavailableBecause) {
      out << "generated probe only: " << printable(*plan.original.unavailableBecause) << '\n';
      continue;
    }
    ++prepared;
    const std::optional<std::string>& missing = plan.repaired.unavailableBecause;
    out << "prepared " << printable(plan.original.name) << "\n  "
        << printable(missing ? "no repair: " + *missing : "repaired: " + plan.repaired.name)
        << '\n';
  }
  out << "prepared " << counted(prepared, "real kernel") << " for "
      << counted(bundle.kernels.size(), "finding") << '\n';
}

}  // namespace widthlint::probing
