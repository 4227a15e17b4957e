#include "driver/probe/Command.h"

#include "driver/probe/Emit.h"
#include "driver/probe/Probe.h"
#include "driver/probe/Verdicts.h"
#include "driver/probe/chain/Replay.h"
#include "driver/report/Json.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

namespace widthlint {
namespace {

namespace cl = llvm::cl;

constexpr ProbeOptions kDefaults;
constexpr double kMostSeconds = 3600;

/// Returns whether the witness has that input. Its claimed outcome follows the change.
llvm::Expected<bool> setInput(Finding& finding, const std::string& name, Int value) {
  if (!finding.chain || !finding.witness || !finding.witness->inputs.contains(name)) return false;
  for (const Value& node : finding.chain->nodes)
    if (node.op == Op::Input && node.name == name && !node.type.holds(value))
      return llvm::createStringError("--set: " + toString(value) + " does not fit " + name +
                                     ", which is " + displayName(node.type));
  Witness& witness = *finding.witness;
  witness.inputs[name] = value;
  const Replay replay(*finding.chain);
  witness.intended = replay.run(Width::Wide, replay.arrange(witness.inputs))[replay.sink().value];
  witness.actual = replay.run(Width::Narrow, replay.arrange(witness.inputs))[replay.sink().value];
  return true;
}

llvm::Error applySetting(Report& report, llvm::StringRef setting) {
  const auto [name, digits] = setting.rsplit('=');
  const std::optional<Int> value = parseInt(digits);
  if (!value) return llvm::createStringError("--set takes NAME=INTEGER, not '" + setting + "'");
  bool used = false;
  for (Finding& finding : report.findings) {
    llvm::Expected<bool> changed = setInput(finding, name.str(), *value);
    if (!changed) return changed.takeError();
    used = used || *changed;
  }
  if (!used) return llvm::createStringError("--set: no witness has an input named '" + name + "'");
  return llvm::Error::success();
}

llvm::Error emit(const Bundle& bundle, const std::string& folder) {
  llvm::Expected<size_t> count = emitTests(bundle, folder);
  if (!count) return count.takeError();
  llvm::WithColor::note(llvm::errs(), "widthlint")
      << "wrote " << counted(*count, "test") << " to " << folder << '\n';
  return llvm::Error::success();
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
      cost_("cost", cl::sub(command), cl::desc("Measure the repair's registers and time")),
      emit_("emit", cl::sub(command), cl::value_desc("folder"),
            cl::desc("Write a regression test for each finding")),
      settings_("set", cl::sub(command), cl::value_desc("NAME=INTEGER"),
                cl::desc("Change an input of the witnesses")),
      seed_("seed", cl::sub(command), cl::value_desc("number"), cl::init(kDefaults.seed),
            cl::desc("Seeds the buffers' contents")),
      timeout_("timeout", cl::sub(command), cl::value_desc("seconds"),
               cl::init(kDefaults.kernelSeconds),
               cl::desc("The limit for one launch of a real kernel")) {}

llvm::Expected<Bundle> ProbeCommand::load() const {
  if (!(timeout_ > 0 && timeout_ <= kMostSeconds))
    return llvm::createStringError("--timeout must be above 0 and at most 3600");
  llvm::Expected<Bundle> bundle = readBundle(input_);
  if (!bundle) return bundle;
  llvm::SmallString<256> root;
  if (const std::error_code error = llvm::sys::fs::real_path(".", root))
    return llvm::createFileError(".", error);
  bundle->report.root = root.str();
  for (const std::string& setting : settings_)
    if (auto error = applySetting(bundle->report, setting)) return error;
  return bundle;
}

llvm::Expected<bool> ProbeCommand::run(Bundle& bundle) const {
  const Report& report = bundle.report;
  llvm::Error error =
      probeFindings(bundle.report, bundle.kernels, {device_, seed_, timeout_, cost_});
  (format_ == Form::Json ? writeJson : writeVerdicts)(report, llvm::outs());
  llvm::outs().flush();
  if (!error && !emit_.empty()) error = emit(bundle, emit_);
  if (error) return error;
  if (!report.findings.empty() && countVerdicts(report, "skipped") == report.findings.size())
    return llvm::createStringError("no finding could be probed");
  return countVerdicts(report, "confirmed") > 0;
}

}  // namespace widthlint
