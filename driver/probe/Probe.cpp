#include "driver/probe/Probe.h"

#include "driver/probe/Layouts.h"
#include "driver/probe/Tasks.h"
#include "driver/probe/Verdicts.h"
#include "driver/probe/chain/Evidence.h"
#include "driver/report/JsonText.h"
#include "driver/report/Paths.h"
#include "driver/report/Sources.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

namespace widthlint::probing {
namespace {

namespace json = llvm::json;
using Results = std::map<TaskKind, json::Object>;

std::optional<std::string> currentHash(const Report& report, const std::string& path) {
  // A report may name any file, and a device or a pipe has no end.
  const std::string file = absolutePath(path, report.root);
  if (!llvm::sys::fs::is_regular_file(file)) return std::nullopt;
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  return buffer ? std::optional(sha256Of((*buffer)->getBuffer())) : std::nullopt;
}

bool isAvailable(const KernelSource& source) { return !source.unavailableBecause; }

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

json::Object takeResult(Results& results, TaskKind kind, const KernelSource& source) {
  return isAvailable(source) ? std::move(results[kind]) : skippedFor(*source.unavailableBecause);
}

/// The repair is judged the other way round: it holds if the bug is refuted.
void addRepair(json::Object& probe, json::Object repaired) {
  const std::string verdict = textAt(repaired, "verdict");
  const std::string summary = textAt(repaired, "summary");
  repaired.erase("verdict");
  const bool wasObserved = verdict == "refuted" || verdict == "confirmed";
  repaired["outcome"] = !wasObserved ? "skipped" : verdict == "refuted" ? "intended" : "wrapped";
  addNote(probe, (wasObserved ? "after the repair, " : "no repair was observed: ") + summary);
  probe["repaired"] = std::move(repaired);
}

/// A real kernel's evidence outranks the generated probe's.
json::Object withKernel(json::Object generated, Results& results, const KernelPlan& plan,
                        bool isUndefined) {
  json::Object real = takeResult(results, TaskKind::Kernel, plan.original);
  if (isSkipped(real)) {
    addNote(generated, "the real kernel gave no evidence: " + textAt(real, "reason"));
    generated["kernel_skipped"] = textAt(real, "reason");
    return generated;
  }
  if (textAt(real, "verdict") == "refuted" && isUndefined)
    markLatent(real);
  else if (textAt(real, "verdict") != "confirmed" && textAt(generated, "verdict") == "confirmed")
    addNote(real, "the chain does wrap, so it may misread the code");
  real["evidence"] = "kernel";
  real["generated"] = std::move(generated);
  addRepair(real, takeResult(results, TaskKind::RepairedKernel, plan.repaired));
  return real;
}

std::string describeCost(const json::Object& cost) {
  const char* lead = isSkipped(cost)                  ? "the cost was not measured: "
                     : textAt(cost, "of") == "kernel" ? "cost of the repair: "
                                                      : "cost of widening the chain alone: ";
  return lead + textAt(cost, "summary");
}

void addCost(json::Object& probe, Results& results) {
  const bool isReal = results.contains(TaskKind::KernelCost);
  const auto measured = results.find(isReal ? TaskKind::KernelCost : TaskKind::ChainCost);
  json::Object cost = measured == results.end() ? skippedFor("only the chain of an access is timed")
                                                : std::move(measured->second);
  cost["of"] = isReal ? "kernel" : "generated";
  addNote(probe, describeCost(cost));
  probe["cost"] = std::move(cost);
}

json::Object combine(Results& results, const Finding& finding, const Subject& subject,
                     const ProbeOptions& options) {
  json::Object probe = std::move(results[TaskKind::Chain]);
  probe["evidence"] = "generated";
  if (subject.plan)
    probe = withKernel(std::move(probe), results, *subject.plan,
                       isUndefined(finding, subject.replay, subject.witness));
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

/// Says what ran, before what it showed.
std::string withEvidence(const json::Object& probe) {
  const std::string kind = textAt(probe, "evidence");
  std::string text =
      textAt(probe, "device") + ", " + describeEvidence(kind) + ": " + textAt(probe, "summary");
  if (kind != "generated") return text;
  return text + (textAt(probe, "verdict") == "confirmed"
                     ? " (this reproduced the arithmetic, and ran none of your code)"
                     : " (this ran the arithmetic, and none of your code)");
}

void setOutcome(ReportedFinding& finding, json::Object probe) {
  ProbeOutcome outcome{textAt(probe, "verdict"),
                       isSkipped(probe) ? textAt(probe, "summary") : withEvidence(probe), ""};
  llvm::raw_string_ostream(outcome.json) << json::Value(std::move(probe));
  finding.probe = std::move(outcome);
}

llvm::Error runAll(Report& report, std::span<const KernelPlan> kernels,
                   const ProbeOptions& options) {
  if (auto error = checkFresh(report)) return error;
  std::vector<std::optional<Subject>> subjects(report.findings.size());
  for (size_t i = 0; i < subjects.size(); ++i) subjects[i] = Subject::of(report, kernels, i);
  // The generated probes come first: unlike a real kernel, they cannot fault and so lose the
  // worker's CUDA context.
  std::vector<Task> tasks;
  for (const TaskKind kind : {TaskKind::Chain, TaskKind::ChainCost, TaskKind::Kernel,
                              TaskKind::RepairedKernel, TaskKind::KernelCost})
    for (const std::optional<Subject>& subject : subjects)
      if (subject && wants(kind, *subject, options)) tasks.push_back({kind, &*subject});

  llvm::Expected<TaskResults> ran = runTasks(tasks, options);
  if (!ran) return ran.takeError();
  if (options.device == DeviceChoice::Auto && ran->noGpuBecause && !tasks.empty())
    llvm::WithColor::note(llvm::errs(), "widthlint")
        << "probing on the CPU: " << *ran->noGpuBecause << '\n';
  std::map<const Subject*, Results> results;
  for (size_t i = 0; i < tasks.size(); ++i)
    results[tasks[i].subject][tasks[i].kind] = std::move(ran->results[i]);

  for (size_t i = 0; i < subjects.size(); ++i) {
    ReportedFinding& finding = report.findings[i];
    json::Object probe = subjects[i]
                             ? combine(results[&*subjects[i]], finding, *subjects[i], options)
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
  llvm::Error error = runAll(report, kernels, options);
  if (!error) return error;
  const std::string failure = llvm::toString(std::move(error));
  for (ReportedFinding& finding : report.findings) setOutcome(finding, skippedFor(failure));
  return llvm::createStringError(failure);
}

void addWhatSetLeft(Bundle& bundle) {
  for (const auto [index, finding] : llvm::enumerate(bundle.report.findings)) {
    json::Object probe = probeOf(finding);
    if (const auto note = bundle.notes.find(index); note != bundle.notes.end())
      addNote(probe, toJsonText(note->second));
    if (bundle.partlyJudged.contains(index) && textAt(probe, "verdict") == "refuted") {
      probe["verdict"] = "inconclusive";
      addNote(probe,
              "the finding has other narrow steps; `widthlint probe` judges them too, where it has "
              "the source");
    }
    setOutcome(finding, std::move(probe));
  }
}

void addEntryEvidence(ReportedFinding& finding, json::Object entry) {
  json::Object earlier = probeOf(finding);
  if (isSkipped(entry)) {
    addNote(earlier, "the entry point gave no evidence: " + textAt(entry, "reason"));
    earlier["entry_skipped"] = textAt(entry, "reason");
    return setOutcome(finding, std::move(earlier));
  }
  entry["evidence"] = "entry";
  if (const json::Object* known = earlier.getObject("provenance"))
    for (const char* key : {"source_sha256", "source_checked", "driver", "architecture"})
      if (const json::Value* value = known->get(key))
        entry.getObject("provenance")->try_emplace(key, *value);
  if (const json::Object* cost = earlier.getObject("cost")) {
    addNote(entry, describeCost(*cost));
    entry["cost"] = json::Object(*cost);
  }
  if (textAt(earlier, "evidence") == "kernel") {
    addNote(entry, finding.probe->verdict + " by " + finding.probe->summary);
    entry["generated"] = std::move(earlier["generated"]);
    earlier.erase("generated");
    entry["real_kernel"] = std::move(earlier);
  } else {
    entry["generated"] = std::move(earlier);
  }
  setOutcome(finding, std::move(entry));
}

}  // namespace widthlint::probing
