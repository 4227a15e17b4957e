#include "driver/cli/GateOptions.h"

#include <algorithm>

#include "checks/config/Confinement.h"
#include "driver/cli/ReportOptions.h"
#include "driver/gate/baseline/Baseline.h"
#include "driver/project/Trust.h"
#include "driver/report/Paths.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

namespace cl = llvm::cl;

/// Refuses a path that cannot be a baseline's, and else allows reading it.
llvm::Error admitBaseline(llvm::StringRef option, const std::string& named) {
  if (named.empty()) return llvm::createStringError("--" + option + " needs a file");
  const std::string path = absolutePath(named, workingDirectory());
  trustNamed(path);
  const std::string folder = llvm::sys::path::parent_path(path).str();
  if (passesTrackedLink(path) && !isTrusted(llvm::sys::fs::exists(path) ? path : folder))
    return llvm::createStringError(named + " is behind a link that leads outside the checkout");
  return llvm::Error::success();
}

/// Marks the findings that `recognition` knows, and says how many they are.
void hide(const Recognition& recognition, const std::string& source, std::vector<bool>& isOld,
          Report& report) {
  for (size_t index = 0; index < isOld.size(); ++index)
    if (recognition.isKnown[index]) isOld[index] = true;
  for (const auto& [index, size] : recognition.fallenFrom)
    report.findings[index].addGateNote("its limit has fallen, from " +
                                       *report.findings[index].breaksAt->grows + " = " +
                                       toString(size));
  if (const auto count = std::ranges::count(recognition.isKnown, true))
    report.remarks.push_back("not shown: " + counted(count, "finding") + " already " + source);
  report.adoptCommand.reset();
}

}  // namespace

GateOptions::GateOptions(cl::SubCommand& command)
    : baseline_("baseline", cl::sub(command), cl::value_desc("file"),
                cl::desc("Report only findings that this baseline does not list")),
      writeBaseline_("write-baseline", cl::sub(command), cl::value_desc("file"),
                     cl::desc("Accept the present findings by listing them in a baseline")),
      failLevel_(
          "fail-level", cl::sub(command), cl::init(Level::Low),
          cl::desc("The lowest level that makes the exit status 1"),
          cl::values(clEnumValN(Level::High, "high", "others are only shown"),
                     clEnumValN(Level::Medium, "medium", "low findings are only shown"),
                     clEnumValN(Level::Low, "low", "every finding that is shown (default)"))) {}

std::optional<std::string> GateOptions::baselineToRead() const {
  return baseline_.getNumOccurrences() != 0 ? baseline_.getValue() : assumed_;
}

llvm::Expected<std::vector<KnownFinding>> GateOptions::load(bool withDiff) const {
  const std::optional<std::string> baseline = baselineToRead();
  if (baseline)
    if (auto error = admitBaseline(baseline_.ArgStr, *baseline)) return error;
  if (!writesBaseline())
    return baseline ? readBaseline(*baseline, workingDirectory()) : std::vector<KnownFinding>();
  if (auto error = admitBaseline(writeBaseline_.ArgStr, writeBaseline_)) return error;
  if (withDiff || baseline)
    return llvm::createStringError(
        "--write-baseline lists all findings, so it cannot go with --baseline, --diff or "
        "--pre-commit");
  return readBaselineToReplace(writeBaseline_, workingDirectory());
}

llvm::Error GateOptions::apply(Report& report, const std::optional<Comparison>& diff) const {
  auto listed = load(diff.has_value());
  if (!listed) return listed.takeError();
  if (writesBaseline()) {
    auto count = writeBaseline(writeBaseline_, report, *listed);
    if (!count) return count.takeError();
    report.findings.clear();
    report.remarks.push_back("wrote " + counted(*count, "finding") + " to " + writeBaseline_ +
                             "; from now on pass --baseline " + writeBaseline_);
    return llvm::Error::success();
  }

  // Both comparisons get all findings. If the second got only what the first left, one old bug
  // would hide two copies of itself.
  std::vector<bool> isOld(report.findings.size());
  if (diff)
    hide(recognizeFindings(report, diff->before, &diff->touched), "present at " + diff->revision,
         isOld, report);
  if (const std::optional<std::string> baseline = baselineToRead()) {
    Recognition recognition = recognizeFindings(report, *listed);
    // A baseline may still list a bug that was repaired. That excuses taking the repair out only if
    // the change also edits the baseline.
    if (diff &&
        !diff->changed.contains(relativePath(absolutePath(*baseline, report.root), report.root)))
      for (size_t index = 0; index < isOld.size(); ++index)
        if (report.findings[index].undoesWidening) recognition.isKnown[index] = false;
    hide(recognition, "in " + *baseline, isOld, report);
    if (recognition.repaired > 0 && !diff && !report.shard)
      report.remarks.push_back(*baseline + " lists " + counted(recognition.repaired, "finding") +
                               " that this run did not make; --write-baseline updates it");
  }
  std::vector<ReportedFinding> findings = std::exchange(report.findings, {});
  for (size_t index = 0; index < findings.size(); ++index)
    if (!isOld[index]) report.findings.push_back(std::move(findings[index]));
  if (const size_t count =
          llvm::count_if(report.findings, [&](const auto& each) { return !fails(each); }))
    report.remarks.push_back(counted(count, "finding") + " below --fail-level " +
                             std::string(toString(failLevel_.getValue())) +
                             ": shown, but not failing");
  return llvm::Error::success();
}

}  // namespace widthlint
