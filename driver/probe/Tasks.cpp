#include "driver/probe/Tasks.h"

#include "driver/probe/Workbench.h"
#include "driver/probe/chain/ChainSource.h"
#include "driver/probe/chain/Evidence.h"
#include "driver/probe/generated/Generated.h"
#include "driver/probe/kernel/KernelProbe.h"
#include "driver/report/Sources.h"
#include "llvm/Support/Threading.h"

namespace widthlint::probing {
namespace {

namespace json = llvm::json;

/// How far compiling runs ahead: it keeps the processors busy, and a crash discards little.
constexpr size_t kTasksPerProcessor = 2;
// These only end a hang. Compiling takes seconds, and a generated probe less than one.
constexpr double kCompileSeconds = 600;
constexpr double kRunSeconds = 30;

std::vector<CudaSource> sourcesOf(const Task& task) {
  const Subject& subject = *task.subject;
  switch (task.kind) {
    case TaskKind::Chain: return {{probeSource(subject.replay)}};
    case TaskKind::Kernel: return {subject.plan->original.code};
    case TaskKind::RepairedKernel: return {subject.plan->repaired.code};
    case TaskKind::ChainCost: return {{costSource(subject.replay)}};
    case TaskKind::KernelCost:
      return {unwatched(subject.plan->original), unwatched(subject.plan->repaired)};
  }
  return {};
}

void noteLeftOut(json::Object& result, const std::vector<std::string>& places) {
  if (places.empty()) return;
  result["left_out"] = places;
  addNote(result, "it ran without " + counted(places.size(), "statement") +
                      " that did not compile, the first at " + places.front());
}

/// Lives in the child process.
class Worker {
 public:
  Worker(std::span<const Task> tasks, const ProbeOptions& options)
      : tasks_(tasks), options_(options), bench_(options.device) {}

  const std::optional<std::string>& noGpuBecause() const { return bench_.noGpuBecause(); }

  json::Object run(size_t index, Watchdog& watchdog) {
    if (!bench_.gpu() && options_.device == DeviceChoice::Gpu) return skippedFor(*noGpuBecause());
    const Task& task = tasks_[index];
    const std::vector<CudaSource> sources = sourcesOf(task);
    json::Object result = bench_.gpu() ? runOnGpu(index, sources, watchdog) : runOnCpu(task);
    if (const std::optional<std::string>& failure = bench_.memory().failure()) {
      watchdog.retireProcess();
      // What a real kernel showed before it faulted still stands.
      if (task.kind != TaskKind::Kernel && task.kind != TaskKind::RepairedKernel)
        result = skippedFor(*failure);
    }
    json::Object provenance = bench_.provenance();
    provenance["probe_sha256"] = sha256Of(sources.front().text);
    provenance["seed"] = std::to_string(options_.seed);
    result["provenance"] = std::move(provenance);
    result["device"] = bench_.gpu() ? "gpu" : "cpu";
    return result;
  }

 private:
  json::Object runOnCpu(const Task& task) {
    if (task.kind != TaskKind::Chain) return skippedFor("it needs a GPU, and " + *noGpuBecause());
    CpuRunner runner(task.subject->replay, bench_.memory());
    return probeChain(task.subject->replay, task.subject->witness, runner, bench_.sparseBuffer(),
                      options_.seed);
  }

  void compileFrom(size_t index) {
    const size_t ahead = kTasksPerProcessor * llvm::hardware_concurrency().compute_thread_count();
    const size_t end = std::min(index + ahead, tasks_.size());
    for (nextToCompile_ = std::max(nextToCompile_, index); nextToCompile_ < end; ++nextToCompile_)
      for (const CudaSource& source : sourcesOf(tasks_[nextToCompile_])) bench_.compileSoon(source);
  }

  json::Object runOnGpu(size_t index, std::span<const CudaSource> sources, Watchdog& watchdog) {
    watchdog.allow(kCompileSeconds);
    compileFrom(index);
    for (const CudaSource& source : sources)
      if (!bench_.compiled(source).binary)
        return skippedFor("it does not compile: " + bench_.compiled(source).firstError());
    watchdog.allow(kRunSeconds);
    const Task& task = tasks_[index];
    if (task.kind == TaskKind::Chain || task.kind == TaskKind::ChainCost)
      return runGenerated(task, bench_.compiled(sources.front()));
    return runReal(task, sources, watchdog);
  }

  json::Object runGenerated(const Task& task, const Compiled& compiled) {
    Gpu& gpu = *bench_.gpu();
    const auto& [replay, witness, plan] = *task.subject;
    void* const module = gpu.loadModule(*compiled.binary);
    GpuRunner runner(replay, gpu, module, bench_.scratch());
    json::Object result =
        task.kind == TaskKind::Chain
            ? probeChain(replay, witness, runner, bench_.sparseBuffer(), options_.seed)
            : bench_.chainCost().measure(replay, witness, module);
    gpu.unloadModule(module);
    return result;
  }

  json::Object runReal(const Task& task, std::span<const CudaSource> sources, Watchdog& watchdog) {
    const auto& [replay, witness, plan] = *task.subject;
    const KernelRun run{replay, witness, options_.kernelSeconds, watchdog};
    const auto load = [&](const CudaSource& source) {
      return LoadedKernel(*bench_.gpu(), bench_.kernelMemory(), bench_.compiled(source),
                          options_.seed);
    };
    LoadedKernel kernel = load(sources.front());
    if (const auto& failure = bench_.memory().failure()) return skippedFor(*failure);
    const std::vector<std::string>& leftOut = bench_.compiled(sources.front()).leftOut;
    if (task.kind != TaskKind::KernelCost) {
      const bool isRepair = task.kind == TaskKind::RepairedKernel;
      json::Object result = probeKernel(run, isRepair ? plan->repaired : plan->original, kernel,
                                        isRepair ? Width::Wide : Width::Narrow);
      noteLeftOut(result, leftOut);
      return result;
    }
    if (!leftOut.empty()) return skippedFor("part of the kernel does not compile on its own");
    LoadedKernel repaired = load(sources.back());
    return measureKernelCost(run, *plan, kernel, repaired);
  }

  std::span<const Task> tasks_;
  const ProbeOptions& options_;
  Workbench bench_;
  size_t nextToCompile_ = 0;
};

}  // namespace

std::optional<Subject> Subject::of(const Report& report, std::span<const KernelPlan> kernels,
                                   size_t finding) {
  const Finding& found = report.findings[finding];
  if (!found.chain || !found.witness) return std::nullopt;
  Subject subject{Replay(*found.chain)};
  subject.witness = subject.replay.arrange(found.witness->inputs);
  if (!kernels.empty()) subject.plan = &kernels[finding];
  return subject;
}

llvm::Expected<TaskResults> runTasks(std::span<const Task> tasks, const ProbeOptions& options) {
  // The first job only opens the device, so that one child serves for that and for the tasks.
  std::optional<Worker> worker;
  std::vector<TaskResult> outcomes =
      runIsolated(tasks.size() + 1, [&](size_t job, Watchdog& watchdog) {
        if (!worker) worker.emplace(tasks, options);
        return job == 0 ? json::Object{{"no_gpu", worker->noGpuBecause()}}
                        : worker->run(job - 1, watchdog);
      });
  TaskResults results{.noGpuBecause = outcomes[0].failure};
  if (const auto reason = outcomes[0].value.getString("no_gpu"))
    results.noGpuBecause = reason->str();
  if (options.device == DeviceChoice::Gpu && results.noGpuBecause)
    return llvm::createStringError("no GPU can be used: " + *results.noGpuBecause);
  for (TaskResult& outcome : llvm::drop_begin(outcomes))
    results.results.push_back(outcome.failure
                                  ? skippedFor("the probe gave no result: " + *outcome.failure)
                                  : std::move(outcome.value));
  return results;
}

}  // namespace widthlint::probing
