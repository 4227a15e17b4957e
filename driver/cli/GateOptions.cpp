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

/// Marks the findings that `recognition` knows, and says how many they are.
void hide(const Recognition& recognition, const std::string& source, std::vector<bool>& isOld,
          Report& report) {
  for (size_t index = 0; index < isOld.size(); ++index)
    if (recognition.isKnown[index]) isOld[index] = true;
  for (const auto& [index, size] : recognition.fallenFrom)
    report.findings[index].addGateNote("its limit has fallen, from " +
                                       report.findings[index].breaksAt->grows + " = " +
                                       toString(size));
  if (const auto count = std::ranges::count(recognition.isKnown, true))
    report.remarks.push_back("not shown: " + counted(count, "finding") + " already " + source);
  report.adoptCommand.clear();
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

llvm::Expected<std::vector<KnownFinding>> GateOptions::load(bool withDiff) const {
  for (const cl::opt<std::string>* option : {&baseline_, &writeBaseline_}) {
    if (option->getNumOccurrences() && option->empty())
      return llvm::createStringError("--" + option->ArgStr + " needs a file");
    if (option->empty()) continue;
    const std::string path = absolutePath(option->getValue(), workingDirectory());
    trustNamed(path);
    const std::string folder = llvm::sys::path::parent_path(path).str();
    if (passesTrackedLink(path) && !isTrusted(llvm::sys::fs::exists(path) ? path : folder))
      return llvm::createStringError(option->getValue() +
                                     " is behind a link that leads outside the checkout");
  }
  if (writeBaseline_.empty())
    return baseline_.empty() ? std::vector<KnownFinding>()
                             : readBaseline(baseline_, workingDirectory());
  if (withDiff || !baseline_.empty())
    return llvm::createStringError(
        "--write-baseline lists all findings, so it cannot go with --baseline, --diff or "
        "--pre-commit");
  return readBaselineToReplace(writeBaseline_, workingDirectory());
}

llvm::Error GateOptions::apply(Report& report, const std::optional<Comparison>& diff) const {
  auto listed = load(diff.has_value());
  if (!listed) return listed.takeError();
  if (!writeBaseline_.empty()) {
    auto count = writeBaseline(writeBaseline_, report, *listed);
    if (!count) return count.takeError();
    report.findings.clear();
    report.remarks.push_back("wrote " + counted(*count, "finding") + " to " + writeBaseline_ +
                             "; from now on pass --baseline " + writeBaseline_);
    return llvm::Error::success();
  }

  // Both comparisons see every finding: one after the other, an old bug would hide two copies.
  std::vector<bool> isOld(report.findings.size());
  if (diff)
    hide(recognizeFindings(report, diff->before, &diff->touched), "present at " + diff->revision,
         isOld, report);
  if (!baseline_.empty()) {
    Recognition recognition = recognizeFindings(report, *listed);
    // A baseline often outlives a repair. Only the change itself can accept that one is undone.
    if (diff && !diff->changed.contains(
                    relativePath(absolutePath(baseline_.getValue(), report.root), report.root)))
      for (size_t index = 0; index < isOld.size(); ++index)
        if (report.findings[index].undoesWidening) recognition.isKnown[index] = false;
    hide(recognition, "in " + baseline_, isOld, report);
    if (recognition.repaired > 0 && !diff && !report.shard)
      report.remarks.push_back(baseline_ + " lists " + counted(recognition.repaired, "finding") +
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
