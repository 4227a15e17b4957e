#include "driver/probe/Command.h"

#include "driver/probe/Emit.h"
#include "driver/probe/Probe.h"
#include "driver/probe/Verdicts.h"
#include "driver/report/Json.h"
#include "driver/report/OptionalText.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

namespace widthlint::probing {
namespace {

namespace cl = llvm::cl;

constexpr ProbeOptions kDefaults;
/// A launch that takes an hour hangs.
constexpr double kMostSeconds = 3600;

/// A call's time includes importing PyTorch and compiling Triton's kernels.
constexpr double kEntrySeconds = 120;
/// The growing size in `--call`.
constexpr const char* kGrowingSize = "n";

bool isAt(const Site& site, llvm::StringRef place) {
  const auto [file, digits] = place.rsplit(':');
  unsigned line = 0;
  const bool hasLine = !digits.getAsInteger(10, line);
  llvm::StringRef path = hasLine ? file : place;
  path.consume_front("./");
  return (!hasLine || line == site.line) && ("/" + site.file).ends_with("/" + path.str());
}

llvm::Error keepOnly(Bundle& bundle, llvm::ArrayRef<std::string> places) {
  std::vector<ReportedFinding>& findings = bundle.report.findings;
  for (const std::string& place : places)
    if (llvm::none_of(findings, [&](const Finding& finding) { return isAt(finding.site, place); }))
      return llvm::createStringError("--only: no finding is at " + place);
  for (auto i = static_cast<ptrdiff_t>(findings.size()) - 1; i >= 0 && !places.empty(); --i) {
    if (llvm::any_of(places, [&](const auto& place) { return isAt(findings[i].site, place); }))
      continue;
    findings.erase(findings.begin() + i);
    if (!bundle.kernels.empty()) bundle.kernels.erase(bundle.kernels.begin() + i);
    if (!bundle.entries.empty()) bundle.entries.erase(bundle.entries.begin() + i);
  }
  return llvm::Error::success();
}

bool isInBreakingCall(const Report& report, const std::string& name) {
  return llvm::any_of(report.findings, [&](const Finding& finding) {
    return finding.breaksAt &&
           (finding.breaksAt->grows == name || finding.breaksAt->sizes.contains(name));
  });
}

}  // namespace

ProbeCommand::ProbeCommand(cl::SubCommand& command)
    : input_(cl::Positional, cl::Required, cl::sub(command), cl::desc("REPORT.json | BUNDLE")),
      device_(
          "device", cl::sub(command), cl::desc("Where to run"), cl::init(kDefaults.device),
          cl::values(clEnumValN(DeviceChoice::Auto, "auto", "the GPU if there is one (default)"),
                     clEnumValN(DeviceChoice::Gpu, "gpu", "the GPU, or fail"),
                     clEnumValN(DeviceChoice::Cpu, "cpu", "the CPU"))),
      format_(
          "format", cl::sub(command), cl::desc("The form of the report"), cl::init(Form::Text),
          cl::values(clEnumValN(Form::Text, "text", "verdicts and their evidence (default)"),
                     clEnumValN(Form::Json, "json", "the report, with `probe` in each finding"))),
      kernel_("kernel", cl::sub(command),
              cl::desc("Run the real kernels too. This executes the analyzed code")),
      entry_("entry", cl::sub(command),
             cl::desc("Call the real entry points too. This executes the analyzed code")),
      call_("call", cl::sub(command), cl::value_desc("python"),
            cl::desc("With --entry: the function's name, or the whole call at the size n")),
      python_("python", cl::sub(command), cl::value_desc("program"), cl::init("python3"),
              cl::desc("With --entry: the Python that has the project's packages")),
      only_("only", cl::sub(command), cl::value_desc("FILE[:LINE]"),
            cl::desc("Probe only the findings there")),
      cost_("cost", cl::sub(command), cl::desc("Measure the repair's registers and time")),
      emit_("emit", cl::sub(command), cl::value_desc("folder"),
            cl::desc("Write a regression test for each finding")),
      settings_(
          "set", cl::sub(command), cl::value_desc("NAME=INTEGER"),
          cl::desc("Change an input of the witnesses. New sizes alone select their last element")),
      seed_("seed", cl::sub(command), cl::value_desc("number"), cl::init(kDefaults.seed),
            cl::desc("Seeds the buffers' contents")),
      timeout_("timeout", cl::sub(command), cl::value_desc("seconds"),
               cl::init(kDefaults.kernelSeconds),
               cl::desc("The limit for one launch of a real kernel (5), or one size of an entry "
                        "point (120)")) {}

llvm::Error ProbeCommand::checkOptions() const {
  if (!(timeout_ > 0 && timeout_ <= kMostSeconds))
    return llvm::createStringError("--timeout must be above 0 and at most 3600");
  if (!entry_ && (call_.getNumOccurrences() != 0 || python_.getNumOccurrences() != 0))
    return llvm::createStringError("--call and --python need --entry");
  return llvm::Error::success();
}

llvm::Expected<Bundle> ProbeCommand::load(Reanalysis reanalyze) const {
  Sizes sizes;
  if (auto error = checkOptions()) return error;
  if (auto error = parseSettings(settings_).moveInto(sizes)) return error;
  llvm::Expected<Bundle> bundle = readBundle(input_);
  if (!bundle) return bundle;
  llvm::SmallString<256> root;
  if (const std::error_code error = llvm::sys::fs::real_path(".", root))
    return llvm::createFileError(".", error);
  bundle->report.root = root.str();
  if (auto error = keepOnly(*bundle, only_)) return error;
  if (!bundle->entries.empty() && !entry_)
    llvm::WithColor::note(llvm::errs(), "widthlint")
        << "the bundle's entry points run only with --entry\n";

  if (!call_.empty()) sizes.erase(kGrowingSize);
  // A prepared kernel is instrumented for its own chain, and an entry point runs every step anyway.
  if (!bundle->kernels.empty() || entry_) reanalyze = nullptr;
  std::set<std::string> used;
  if (auto error = setSizes(*bundle, sizes, reanalyze).moveInto(used)) return error;
  for (const auto& [name, value] : sizes)
    if (!used.contains(name) && !(entry_ && isInBreakingCall(bundle->report, name)))
      return llvm::createStringError("--set: no witness has an input named '" + name + "'");
  return bundle;
}

EntryOptions ProbeCommand::entryOptions(llvm::ArrayRef<std::string> flags) const {
  return {.python = python_,
          .call = unlessEmpty(call_),
          .settings = llvm::cantFail(parseSettings(settings_)),
          .compilerFlags = flags,
          .emitFolder = unlessEmpty(emit_),
          .mayUseGpu = device_ != DeviceChoice::Cpu,
          .seed = seed_,
          .seconds = timeout_.getNumOccurrences() != 0 ? timeout_.getValue() : kEntrySeconds};
}

llvm::Error ProbeCommand::emit(const Bundle& bundle, const EntryResults& entries) const {
  if (emit_.empty()) return llvm::Error::success();
  llvm::Expected<size_t> count =
      entry_ ? writeEntryTests(entries, emit_) : emitTests(bundle, emit_);
  if (!count) return count.takeError();
  const size_t without = bundle.report.findings.size() - *count;
  llvm::WithColor::note(llvm::errs(), "widthlint")
      << "wrote " << counted(*count, "test") << " to " << emit_
      << (entry_ && without != 0
              ? "; none for " + counted(without, "finding") + " that no entry point showed"
              : "")
      << '\n';
  return llvm::Error::success();
}

llvm::Error ProbeCommand::prepare(Bundle& bundle, const std::string& folder,
                                  llvm::ArrayRef<std::string> flags) const {
  EntryResults entries;
  if (entry_) {
    if (auto error = checkFresh(bundle.report)) return error;
    if (auto error = planEntries(bundle, entryOptions(flags)).moveInto(entries)) return error;
    bundle.entries.clear();
    for (const EntryResult& result : entries.results)
      bundle.entries.push_back(llvm::json::Object(result.plan));
  }
  if (auto error = writeBundle(bundle, folder)) return error;
  if (kernel_) writePlans(bundle, llvm::outs());
  if (entry_) writeEntryPlans(bundle.report, entries, llvm::outs());
  return emit(bundle, entries);
}

llvm::Expected<bool> ProbeCommand::run(Bundle& bundle, llvm::ArrayRef<std::string> flags) const {
  Report& report = bundle.report;
  llvm::Error error = probeFindings(report, bundle.kernels, {device_, seed_, timeout_, cost_});
  if (!error) addWhatSetLeft(bundle);
  EntryResults entries;
  if (!error && entry_) error = runEntries(bundle, entryOptions(flags)).moveInto(entries);
  for (const auto [finding, result] : llvm::zip(report.findings, entries.results))
    addEntryEvidence(finding, result.probe);
  (format_ == Form::Json ? writeJson : writeVerdicts)(report, llvm::outs());
  llvm::outs().flush();
  if (!error) error = emit(bundle, entries);
  if (error) return error;
  if (!report.findings.empty() && countVerdicts(report, "skipped") == report.findings.size())
    return llvm::createStringError("no finding could be probed");
  return countVerdicts(report, "confirmed") + countVerdicts(report, "latent") > 0;
}

}  // namespace widthlint::probing
