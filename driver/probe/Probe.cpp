#include "driver/probe/Probe.h"

#include "driver/probe/Layouts.h"
#include "driver/probe/Tasks.h"
#include "driver/probe/chain/Evidence.h"
#include "driver/report/JsonText.h"
#include "driver/report/Paths.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

namespace widthlint::probing {
namespace {

namespace json = llvm::json;
using Results = std::map<TaskKind, json::Object>;

std::optional<std::string> currentHash(const Report& report, const std::string& path) {
  const auto buffer = llvm::MemoryBuffer::getFile(absolutePath(path, report.root));
  return buffer ? std::optional(sha256Of((*buffer)->getBuffer())) : std::nullopt;
}

bool isAvailable(const KernelSource& source) { return source.unavailableBecause.empty(); }

bool wants(TaskKind kind, const Subject& subject, const ProbeOptions& options) {
  const bool hasKernel = subject.plan && isAvailable(subject.plan->original);
  const bool hasRepair = hasKernel && isAvailable(subject.plan->repaired);
  switch (kind) {
    case TaskKind::Chain: return true;
    case TaskKind::Kernel: return hasKernel;
    case TaskKind::RepairedKernel: return hasRepair;
    case TaskKind::ChainCost:
      return options.cost && !hasRepair && subject.replay.sink().kind == SinkKind::Access;
    case TaskKind::KernelCost: return options.cost && hasRepair;
  }
  return false;
}

bool isSkipped(const json::Object& result) { return textAt(result, "verdict") == "skipped"; }

json::Object takeOr(Results& results, TaskKind kind, const std::string& reason) {
  const auto found = results.find(kind);
  return found == results.end() ? skippedFor(reason) : std::move(found->second);
}

/// The repair is judged the other way round: it holds if the bug is refuted.
void addRepair(json::Object& probe, json::Object repaired) {
  const std::string verdict = textAt(repaired, "verdict");
  const std::string summary = textAt(repaired, "summary");
  repaired.erase("verdict");
  repaired["outcome"] = verdict == "refuted"     ? "intended"
                        : verdict == "confirmed" ? "wrapped"
                                                 : verdict;
  addNote(probe,
          (verdict == "skipped" ? "no repair was observed: " : "after the repair, ") + summary);
  probe["repaired"] = std::move(repaired);
}

/// A real kernel's evidence outranks the generated probe's.
json::Object withKernel(json::Object generated, Results& results, const KernelPlan& plan) {
  json::Object real = takeOr(results, TaskKind::Kernel, plan.original.unavailableBecause);
  if (isSkipped(real)) {
    addNote(generated, "the real kernel gave no evidence: " + textAt(real, "reason"));
    generated["kernel_skipped"] = textAt(real, "reason");
    return generated;
  }
  if (textAt(real, "verdict") == "refuted" && textAt(generated, "verdict") == "confirmed")
    addNote(real,
            "the chain does wrap: either it misreads the code, or this compiler widened an "
            "undefined signed overflow");
  real["evidence"] = "kernel";
  real["generated"] = std::move(generated);
  addRepair(real, takeOr(results, TaskKind::RepairedKernel, plan.repaired.unavailableBecause));
  return real;
}

void addCost(json::Object& probe, Results& results) {
  const bool isReal = results.contains(TaskKind::KernelCost);
  json::Object cost = takeOr(results, isReal ? TaskKind::KernelCost : TaskKind::ChainCost,
                             "only the chain of an access is timed");
  cost["of"] = isReal ? "kernel" : "generated";
  const char* lead = isSkipped(cost) ? "the cost was not measured: "
                     : isReal        ? "cost of the repair: "
                                     : "cost of widening the chain alone: ";
  addNote(probe, lead + textAt(cost, "summary"));
  probe["cost"] = std::move(cost);
}

json::Object combine(Results& results, const Subject& subject, const ProbeOptions& options) {
  json::Object probe = std::move(results[TaskKind::Chain]);
  probe["evidence"] = "generated";
  if (subject.plan) probe = withKernel(std::move(probe), results, *subject.plan);
  if (options.cost) addCost(probe, results);
  return probe;
}

void addSource(json::Object& probe, const Report& report, const Finding& finding) {
  json::Object* provenance = probe.getObject("provenance");
  if (!provenance) return;
  const auto recorded = report.sources.find(finding.site.file);
  const bool known = recorded != report.sources.end();
  const bool checked = known && currentHash(report, finding.site.file) == recorded->second;
  if (known) (*provenance)["source_sha256"] = toJsonText(recorded->second);
  (*provenance)["source_checked"] = checked;
  if (!checked)
    addNote(probe, std::string("whether the source has changed was not checked: ") +
                       (known ? "it is not here" : "the report has no hash of it"));
}

json::Object probeWithoutChain(const Finding& finding) {
  if (!finding.witness) return skippedFor("the finding has no witness");
  if (!finding.layouts) return skippedFor("the finding has no chain");
  return probeLayouts(*finding.layouts, finding.witness->inputs);
}

std::string describeEvidence(const json::Object& probe) {
  const std::string kind = textAt(probe, "evidence");
  return kind == "kernel" ? "real kernel" : kind == "layouts" ? "both layouts" : "generated probe";
}

void setOutcome(ReportedFinding& finding, json::Object probe) {
  ProbeOutcome outcome{textAt(probe, "verdict"), textAt(probe, "summary"), ""};
  if (!isSkipped(probe))
    outcome.summary =
        textAt(probe, "device") + ", " + describeEvidence(probe) + ": " + outcome.summary;
  llvm::raw_string_ostream(outcome.json) << json::Value(std::move(probe));
  finding.probe = std::move(outcome);
}

llvm::Error runAll(Report& report, std::span<const KernelPlan> kernels,
                   const ProbeOptions& options) {
  if (auto error = checkFresh(report)) return error;
  std::vector<std::optional<Subject>> subjects(report.findings.size());
  for (size_t i = 0; i < subjects.size(); ++i) subjects[i] = Subject::of(report, kernels, i);
  // The generated probes come first: they never cost the worker its context.
  std::vector<Task> tasks;
  for (const TaskKind kind : {TaskKind::Chain, TaskKind::ChainCost, TaskKind::Kernel,
                              TaskKind::RepairedKernel, TaskKind::KernelCost})
    for (const std::optional<Subject>& subject : subjects)
      if (subject && wants(kind, *subject, options)) tasks.push_back({kind, &*subject});

  llvm::Expected<TaskResults> ran = runTasks(tasks, options);
  if (!ran) return ran.takeError();
  if (options.device == DeviceChoice::Auto && !ran->noGpuBecause.empty() && !tasks.empty())
    llvm::WithColor::note(llvm::errs(), "widthlint")
        << "probing on the CPU: " << ran->noGpuBecause << '\n';
  std::map<const Subject*, Results> results;
  for (size_t i = 0; i < tasks.size(); ++i)
    results[tasks[i].subject][tasks[i].kind] = std::move(ran->results[i]);

  for (size_t i = 0; i < subjects.size(); ++i) {
    ReportedFinding& finding = report.findings[i];
    json::Object probe = subjects[i] ? combine(results[&*subjects[i]], *subjects[i], options)
                                     : probeWithoutChain(finding);
    addSource(probe, report, finding);
    setOutcome(finding, std::move(probe));
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Error checkFresh(const Report& report) {
  for (const auto& [path, recorded] : report.sources)
    if (currentHash(report, path).value_or(recorded) != recorded)
      return llvm::createStringError("the report is stale: " + path +
                                     " has changed since; run `widthlint check` again");
  return llvm::Error::success();
}

llvm::Error probeFindings(Report& report, std::span<const KernelPlan> kernels,
                          const ProbeOptions& options) {
  const std::string failure = llvm::toString(runAll(report, kernels, options));
  if (failure.empty()) return llvm::Error::success();
  for (ReportedFinding& finding : report.findings) setOutcome(finding, skippedFor(failure));
  return llvm::createStringError(failure);
}

}  // namespace widthlint::probing
