#include "driver/probe/Command.h"

#include <set>

#include "driver/probe/Emit.h"
#include "driver/probe/Probe.h"
#include "driver/probe/Verdicts.h"
#include "driver/probe/chain/Controls.h"
#include "driver/report/Json.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

namespace widthlint::probing {
namespace {

namespace cl = llvm::cl;

constexpr ProbeOptions kDefaults;
constexpr double kMostSeconds = 3600;

using Assignments = std::map<std::string, Int>;

/// Notes the names that the witness has in `used`. Its claimed outcome follows the change.
llvm::Error setInputs(Finding& finding, const Assignments& assignments,
                      std::set<std::string>& used) {
  if (!finding.chain || !finding.witness) return llvm::Error::success();
  Witness& witness = *finding.witness;
  const Replay replay(*finding.chain);
  Inputs inputs = replay.arrange(witness.inputs);
  bool setsSize = false;
  bool setsCoordinate = false;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Value& input = replay.input(i);
    const auto given = assignments.find(input.name);
    if (given == assignments.end()) continue;
    if (!input.type.holds(given->second))
      return llvm::createStringError("--set: " + toString(given->second) + " does not fit " +
                                     input.name + ", which is " + displayName(input.type));
    inputs[i] = given->second;
    used.insert(input.name);
    (isCoordinate(input.kind) ? setsCoordinate : setsSize) = true;
  }
  if (!setsSize && !setsCoordinate) return llvm::Error::success();
  if (!setsCoordinate) inputs = lastElementOf(replay, inputs).value_or(inputs);
  for (size_t i = 0; i < inputs.size(); ++i) witness.inputs[replay.input(i).name] = inputs[i];
  witness.intended = replay.run(Width::Wide, inputs)[replay.sink().value];
  witness.actual = replay.run(Width::Narrow, inputs)[replay.sink().value];
  return llvm::Error::success();
}

llvm::Error applySettings(Report& report, llvm::ArrayRef<std::string> settings) {
  Assignments assignments;
  for (const llvm::StringRef setting : settings) {
    const auto [name, digits] = setting.rsplit('=');
    const std::optional<Int> value = parseInt(digits);
    if (!value) return llvm::createStringError("--set takes NAME=INTEGER, not '" + setting + "'");
    assignments[name.str()] = *value;
  }
  std::set<std::string> used;
  for (Finding& finding : report.findings)
    if (auto error = setInputs(finding, assignments, used)) return error;
  for (const auto& [name, value] : assignments)
    if (!used.contains(name))
      return llvm::createStringError("--set: no witness has an input named '" + name + "'");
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
      settings_(
          "set", cl::sub(command), cl::value_desc("NAME=INTEGER"),
          cl::desc("Change an input of the witnesses. New sizes alone select their last element")),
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
  if (auto error = applySettings(bundle->report, settings_)) return error;
  return bundle;
}

llvm::Error ProbeCommand::emit(const Bundle& bundle) const {
  if (emit_.empty()) return llvm::Error::success();
  llvm::Expected<size_t> count = emitTests(bundle, emit_);
  if (!count) return count.takeError();
  llvm::WithColor::note(llvm::errs(), "widthlint")
      << "wrote " << counted(*count, "test") << " to " << emit_ << '\n';
  return llvm::Error::success();
}

llvm::Expected<bool> ProbeCommand::run(Bundle& bundle) const {
  const Report& report = bundle.report;
  llvm::Error error =
      probeFindings(bundle.report, bundle.kernels, {device_, seed_, timeout_, cost_});
  (format_ == Form::Json ? writeJson : writeVerdicts)(report, llvm::outs());
  llvm::outs().flush();
  if (!error) error = emit(bundle);
  if (error) return error;
  if (!report.findings.empty() && countVerdicts(report, "skipped") == report.findings.size())
    return llvm::createStringError("no finding could be probed");
  return countVerdicts(report, "confirmed") > 0;
}

}  // namespace widthlint::probing
