#include "driver/probe/prepare/Prepare.h"

#include "checks/config/UnsavedFiles.h"
#include "driver/fix/Draft.h"
#include "driver/parse/FileAnalyzer.h"
#include "driver/parse/SourceTokens.h"
#include "driver/probe/Probe.h"
#include "driver/probe/device/Isolation.h"
#include "driver/probe/kernel/Pruning.h"
#include "driver/probe/kernel/Staging.h"
#include "driver/probe/prepare/Extract.h"
#include "driver/project/Cache.h"
#include "driver/project/Discovery.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ThreadPool.h"

namespace widthlint::probing {
namespace {

namespace json = llvm::json;

/// The one whose code the analysis reads by default.
constexpr int kArchitecture = 90;
/// Only ends a hang: a finding takes two parses and a few runs of NVRTC.
constexpr double kSecondsPerFinding = 300;

KernelSource unavailable(std::string reason) { return {.unavailableBecause = std::move(reason)}; }

KernelSource orReason(llvm::Expected<KernelSource> source) {
  return source ? std::move(*source) : unavailable(llvm::toString(source.takeError()));
}

std::optional<std::string> otherSourceOf(const Chain& chain) {
  switch (chain.launch ? chain.launch->source : SourceKind::Plain) {
    case SourceKind::Sycl: return "is written in SYCL";
    case SourceKind::Kokkos: return "is written in Kokkos";
    case SourceKind::Metal: return "is written in Metal";
    case SourceKind::String: return "is in a string";
    default: return std::nullopt;
  }
}

std::optional<std::string> whyNotPreparable(const ReportedFinding& finding) {
  if (!finding.chain || !finding.witness || finding.trace.empty())
    return "the finding has no witness";
  if (const std::optional<std::string> source = otherSourceOf(*finding.chain))
    return "the kernel " + *source + ", and only those of CUDA and HIP files are run";
  if (isPythonFile(finding.unit) || llvm::StringRef(finding.unit).ends_with(".cl"))
    return "only CUDA and HIP kernels are run";
  if (!llvm::is_contained({SinkKind::Access, SinkKind::BoundsTest, SinkKind::LoopStep},
                          finding.chain->sink.kind))
    return "the value goes wrong in host code, which is not run";
  return std::nullopt;
}

std::optional<Texts> withEdits(std::vector<Edit> edits) {
  Draft draft;
  for (Edit& edit : edits) {
    edit.file = realPath(edit.file);
    if (!draft.open(edit.file) ||
        size_t{edit.offset} + edit.length > draft.original(edit.file).size())
      return std::nullopt;
  }
  return edits.empty() ? std::nullopt : std::optional(draft.with(std::move(edits)).changes());
}

/// A repair that only turns the witness away before the launch leaves nothing to run.
bool changesWhatRuns(const Finding& finding, const KernelPlan& plan) {
  const Replay replay(*finding.chain);
  return !std::ranges::equal(tokensOfC(plan.original.code.text), tokensOfC(plan.repaired.code.text),
                             {}, &SourceToken::text, &SourceToken::text) ||
         wrapsOnHost(replay, replay.arrange(finding.witness->inputs));
}

/// Prepares the findings of one source file.
class UnitPreparer {
 public:
  UnitPreparer(const Report& report, const PrepareOptions& options,
               const std::vector<size_t>& indices)
      : root_(report.root), options_(options), unit_(report.findings[indices.front()].unit) {
    for (const size_t index : indices) {
      Finding& finding = jobs_.emplace_back(report.findings[index]).finding;
      forEachPath(finding, [&](std::string& path) { path = absolutePath(path, root_); });
    }
  }

  json::Object run() {
    extractOriginals();
    if (options_.repaired)
      extractRepairs(repairedPath(), jobs_);
    else
      for (Job& job : jobs_) extractFixed(job);
    compileAll();
    json::Array plans;
    for (const Job& job : jobs_) plans.push_back(toJson(job.plan));
    return json::Object{{"plans", std::move(plans)}};
  }

 private:
  struct Job {
    explicit Job(Finding finding) : finding(std::move(finding)) {}

    Finding finding;
    std::optional<WatchDescription> watched;
    KernelPlan plan{.repaired = unavailable("the original kernel could not be prepared")};
  };

  /// Where the first finding's chain ends, if that is in this file.
  unsigned lineOfAccess() const {
    const std::vector<TraceStep>& trace = jobs_.front().finding.trace;
    return !trace.empty() && trace.back().site.file == absolutePath(unit_, root_)
               ? trace.back().site.line
               : 0;
  }

  llvm::Error inspect(const std::string& path,
                      llvm::function_ref<void(const Code&, const Pieces&)> use) {
    std::vector<SourceFile> sources;
    const auto configurationOf = [&](llvm::StringRef file) {
      return configurations_.forFile(file);
    };
    if (auto error = discoverSources(root_, {path}, configurationOf).moveInto(sources))
      return error;
    if (sources.size() != 1) return llvm::createStringError(path + " is excluded");
    auto configuration = configurationOf(sources.front().path);
    if (!configuration) return configuration.takeError();
    ParseOptions parse{.root = sources.front().projectTop, .flags = configuration->compilerFlags()};
    llvm::append_range(parse.flags, options_.compilerFlags);
    if (options_.buildFolder) parse.buildFolder = absolutePath(*options_.buildFolder, root_);
    // The cache holds the preambles that `check` made.
    parse.preambleFolder = defaultPreambleFolder();
    auto analyzer = FileAnalyzer::create(parse);
    if (!analyzer) return analyzer.takeError();
    return (*analyzer)->inspect(
        sources.front().path, lineOfAccess(),
        [&](clang::ASTContext& context, llvm::ArrayRef<clang::Token> tokens) {
          const Code code(context, tokens);
          use(code, Pieces(code));
        });
  }

  void extractOriginals() {
    llvm::Error error =
        inspect(absolutePath(unit_, root_), [&](const Code& code, const Pieces& pieces) {
          for (Job& job : jobs_) {
            llvm::Expected<Watch> watch = findWatch(code, job.finding);
            job.plan.original =
                orReason(watch ? extractKernel(code, pieces, job.finding, *watch, false)
                               : watch.takeError());
            if (!job.plan.original.unavailableBecause)
              job.watched = describeWatch(code, *watch, job.finding.chain->sink.kind);
          }
        });
    if (!error) return;
    const KernelSource failed = orReason(std::move(error));
    for (Job& job : jobs_) job.plan.original = failed;
  }

  std::string repairedPath() const {
    const std::string path = absolutePath(*options_.repaired, root_);
    return llvm::sys::fs::is_directory(path) ? absolutePath(unit_, path) : path;
  }

  void extractRepairs(const std::string& path, std::span<Job> jobs) {
    llvm::Error error = inspect(path, [&](const Code& code, const Pieces& pieces) {
      for (Job& job : jobs) {
        if (!job.watched) continue;
        llvm::Expected<Watch> watch =
            findSimilarWatch(code, *job.watched, job.finding.chain->sink.kind);
        job.plan.repaired = orReason(watch ? extractKernel(code, pieces, job.finding, *watch, true)
                                           : watch.takeError());
        if (!changesWhatRuns(job.finding, job.plan))
          job.plan.repaired =
              unavailable("the kernel is the same in the repaired code, and host code is not run");
      }
    });
    if (!error) return;
    const KernelSource failed = orReason(std::move(error));
    for (Job& job : jobs) job.plan.repaired = failed;
  }

  void extractFixed(Job& job) {
    if (!job.watched) return;
    const std::optional<Texts> fixed =
        job.finding.fix ? withEdits(job.finding.fix->edits) : std::nullopt;
    if (!fixed) {
      job.plan.repaired =
          unavailable("the finding has no fix that applies; name repaired code with --repaired");
      return;
    }
    const UnsavedFiles unsaved(*fixed);
    extractRepairs(absolutePath(unit_, root_), {&job, 1});
  }

  /// Without NVRTC here, the machine that runs the bundle finds out what compiles.
  void compileAll() {
    const std::optional<Nvrtc> nvrtc = llvm::expectedToOptional(Nvrtc::load({kArchitecture}));
    if (!nvrtc) return;
    llvm::DefaultThreadPool pool;
    for (Job& job : jobs_)
      pool.async([&nvrtc, &job] {
        for (KernelSource* source : {&job.plan.original, &job.plan.repaired}) {
          if (source->unavailableBecause) return;
          const Compiled compiled = compileWithPruning(*nvrtc, source->code);
          if (compiled.binary) continue;
          job.plan.repaired = *source =
              unavailable(source->name + " does not compile on its own: " + compiled.firstError());
        }
      });
    pool.wait();
  }

  std::string root_;
  const PrepareOptions& options_;
  std::string unit_;
  std::vector<Job> jobs_;
  ConfigurationFinder configurations_;
};

}  // namespace

llvm::Error prepareKernels(Bundle& bundle, const PrepareOptions& options) {
  const Report& report = bundle.report;
  if (auto error = checkFresh(report)) return error;
  if (options.repaired && !llvm::sys::fs::exists(*options.repaired))
    return llvm::createStringError("--repaired: " + *options.repaired + " does not exist");
  std::map<std::string, std::vector<size_t>> byUnit;
  bundle.kernels.clear();
  for (const auto [index, finding] : llvm::enumerate(report.findings)) {
    const KernelSource source{.unavailableBecause = whyNotPreparable(finding)};
    bundle.kernels.push_back({source, source});
    if (!source.unavailableBecause) byUnit[finding.unit].push_back(index);
  }
  const auto units = llvm::to_vector_of<std::vector<size_t>>(llvm::make_second_range(byUnit));
  // Clang may crash on broken code, and NVRTC may start CUDA, which the probe's workers must not
  // inherit.
  const std::vector<TaskResult> results =
      runIsolated(units.size(), [&](size_t unit, Watchdog& watchdog) {
        watchdog.allow(kSecondsPerFinding * static_cast<double>(units[unit].size()));
        return UnitPreparer(report, options, units[unit]).run();
      });
  for (const auto [indices, result] : llvm::zip(units, results))
    for (const auto [position, index] : llvm::enumerate(indices)) {
      if (result.failure) {
        const KernelSource failed =
            unavailable("its file could not be prepared: " + *result.failure);
        bundle.kernels[index] = {failed, failed};
      } else {
        bundle.kernels[index] = planFromJson((*result.value.getArray("plans"))[position]);
      }
    }
  return llvm::Error::success();
}

}  // namespace widthlint::probing
