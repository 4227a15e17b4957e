#include "driver/report/TextSummary.h"

#include <array>

#include "driver/report/CoverageLoss.h"
#include "driver/report/Describe.h"
#include "driver/report/Styled.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint {
namespace {

// Together, these keep the end of a report within 24 lines.
constexpr size_t kMostFiles = 4;
constexpr size_t kMostReasons = 3;
constexpr size_t kMostFirstFailures = 3;
constexpr size_t kMostBytesOfReason = 200;
/// Fewer are as quickly repaired as recorded.
constexpr size_t kFindingsWorthABaseline = 10;
constexpr std::array kLevels{Level::High, Level::Medium, Level::Low};

/// Findings per level, in the order of `kLevels`.
using Counts = std::array<size_t, kLevels.size()>;

void count(Counts& counts, Level level) { ++counts[llvm::find(kLevels, level) - kLevels.begin()]; }

void writeRow(const Counts& counts, const std::string& label, llvm::raw_ostream& out) {
  out << llvm::formatv("{0,6} {1,6} {2,6}  {3}\n", counts[0], counts[1], counts[2], label);
}

void writeFileTable(const Report& report, llvm::raw_ostream& out) {
  std::map<std::string, Counts> byFile;
  for (const Finding& finding : report.findings) count(byFile[finding.site.file], finding.level);
  if (byFile.size() < 2) return;
  std::vector<std::pair<std::string, Counts>> rows(byFile.begin(), byFile.end());
  std::ranges::sort(rows, [](const auto& a, const auto& b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });

  out << Styled{"  high medium    low  file"} << '\n';
  for (const auto& [path, counts] : llvm::ArrayRef(rows).take_front(kMostFiles))
    writeRow(counts, printable(path), out);
  if (rows.size() > kMostFiles) {
    Counts rest{};
    for (const auto& row : llvm::drop_begin(rows, kMostFiles))
      std::ranges::transform(rest, row.second, rest.begin(), std::plus{});
    writeRow(rest, "in " + counted(rows.size() - kMostFiles, "more file"), out);
  }
  out << '\n';
}

/// The cheapest of the highest level, since the first findings have scrolled away by now. A
/// rejected launch is loud and mostly cheap, so it gets one line at most.
void writeFirstFailures(const Report& report, llvm::raw_ostream& out) {
  std::vector<const Finding*> first;
  bool hasLaunch = false;
  for (const Finding& finding : report.findings) {
    if (!finding.summary || !finding.breaksAt || first.size() == kMostFirstFailures) continue;
    if (finding.breaksAt->effect != Effect::RejectedLaunch || !std::exchange(hasLaunch, true))
      first.push_back(&finding);
  }
  if (first.empty() || report.findings.size() <= kMostFirstFailures) return;
  out << Styled{"What breaks first:"} << '\n';
  for (const Finding* finding : first)
    out << "  " << printable(placeOf(finding->site) + ": " + firstSentenceOf(*finding)) << '\n';
  out << '\n';
}

void writeNextCommands(const Report& report, llvm::raw_ostream& out) {
  if (report.findings.size() < kFindingsWorthABaseline) return;
  if (report.limitsCommand)
    out << "\nTo see how large each entry point's sizes may get:\n  "
        << printable(*report.limitsCommand);
  if (report.adoptCommand)
    out << "\nTo see only new findings, record these, and pass the file to --baseline from then "
           "on:\n  "
        << printable(*report.adoptCommand);
  if (report.limitsCommand || report.adoptCommand) out << '\n';
}

/// Files with one cause share a line, and the causes that cost the most kernels come first.
void writeGaps(const Report& report, llvm::raw_ostream& out) {
  struct Cause {
    const FileStatus* first = nullptr;
    size_t files = 0;
    int64_t kernels = 0;
  };
  std::map<std::pair<Coverage, std::string>, Cause> byCause;
  for (const FileStatus& file : report.files) {
    if (file.status() == Coverage::Complete) continue;
    Cause& gap = byCause.try_emplace({file.status(), file.reason()}, Cause{&file}).first->second;
    ++gap.files;
    gap.kernels += int64_t{file.kernelsSeen} - file.kernelsAnalyzed;
  }
  auto gaps = llvm::to_vector_of<Cause>(llvm::make_second_range(byCause));
  std::ranges::sort(gaps, [](const Cause& a, const Cause& b) {
    return std::tuple(lossOf(b.first->status()), b.kernels, b.files, a.first->path) <
           std::tuple(lossOf(a.first->status()), a.kernels, a.files, b.first->path);
  });

  for (const Cause& gap : llvm::ArrayRef(gaps).take_front(kMostReasons)) {
    out << Styled{std::string(toString(gap.first->status())) + ": "} << printable(gap.first->path);
    if (gap.files > 1) out << " and " << counted(gap.files - 1, "more file");
    out << ": " << printable(shortened(gap.first->reason(), kMostBytesOfReason)) << '\n';
  }
  if (gaps.size() > kMostReasons)
    out << "and " << counted(gaps.size() - kMostReasons, "more cause")
        << "; --format json gives each file's status\n";
}

}  // namespace

std::string describeFindings(const Report& report) {
  if (report.findings.empty()) {
    if (report.files.empty()) return "nothing was checked";
    const Totals totals = totalsOf(report);
    return totals.partialFiles + totals.failedFiles ? "no findings in the code that was analyzed"
                                                    : "no findings";
  }
  Counts counts{};
  for (const Finding& finding : report.findings) count(counts, finding.level);
  std::vector<std::string> parts;
  for (const auto [level, number] : llvm::zip(kLevels, counts))
    if (number) parts.push_back(std::to_string(number).append(" ").append(toString(level)));
  return counted(report.findings.size(), "finding") + " (" + llvm::join(parts, ", ") + ")";
}

void writeTextSummary(const Report& report, llvm::raw_ostream& out) {
  writeFirstFailures(report, out);
  writeFileTable(report, out);
  writeGaps(report, out);
  for (const std::string& remark : report.remarks) out << printable(remark) << '\n';
  if (const std::string accesses = describeAccesses(report); !accesses.empty())
    out << accesses << '\n';
  out << Styled{describeFindings(report)};
  if (!report.unusedSuppressions.empty())
    out << "; " << counted(report.unusedSuppressions.size(), "unused suppression");
  out << "; " << describeCoverage(report) << '\n';
  writeNextCommands(report, out);
}

}  // namespace widthlint
