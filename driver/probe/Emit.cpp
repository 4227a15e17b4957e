#include "driver/probe/Emit.h"

#include "driver/probe/Marks.h"
#include "driver/probe/Tasks.h"
#include "driver/probe/Verdicts.h"
#include "driver/probe/chain/ChainSource.h"
#include "driver/probe/chain/Evidence.h"
#include "driver/probe/kernel/Staging.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace widthlint::probing {
namespace {

namespace json = llvm::json;
using llvm::formatv;

std::string literal(Int value) {
  return kInt64.wrap(value) == kInt64.min() ? "(long long)(1ull << 63)"
                                            : toString(kInt64.wrap(value)) + "ll";
}

/// Whether the probe found that the compiler happens to widen the chain as it is written.
bool optimizerHidesFault(const json::Object& probe) {
  const json::Object* undefined = probe.getObject("undefined_behavior");
  return undefined && undefined->getBoolean("hidden").value_or(false);
}

std::string chainTest(const Subject& subject, const json::Object& probe) {
  const auto& [replay, witness, plan] = subject;
  const Sink& sink = replay.sink();
  std::string inputs;
  for (size_t i = 0; i < witness.size(); ++i)
    inputs += formatv("    {0},  // {1}\n", literal(witness[i]), commentSafe(replay.input(i).name));
  const std::vector<Int> wide = replay.run(Width::Wide, witness);
  const char* check = sink.kind == SinkKind::Access    ? "Access"
                      : sink.limit != 0                ? "Limit"
                      : sink.kind == SinkKind::Divisor ? "Divisor"
                                                       : "Value";
  return formatv(
      "{0}\nnamespace widthlint {{\n\nenum class Check {{ Access, Limit, Divisor, Value };\n"
      "constexpr Check kCheck = Check::{1};\nconstexpr Variant kBuggy = Variant::{2};\n"
      "constexpr i64 kIntended = {3};\nconstexpr i64 kLimit = {4};\n"
      "constexpr i64 kWitness[] = {{\n{5}    0};\n\n}  // namespace widthlint\n\n{6}\n{7}",
      probeSource(replay), check, optimizerHidesFault(probe) ? "Wrapping" : "Written",
      literal(replay.offset(wide)), literal(sink.limit == 0 ? kInt64.max() : sink.limit), inputs,
      runtimeFile("Regression.cuh"), runtimeFile("ChainTest.cuh"));
}

std::string describeSetup(const Staging& staging, const KernelSource& source) {
  const KernelSetup& setup = staging.setup;
  std::string text;
  for (size_t axis = 0; axis < 3; ++axis)
    text +=
        formatv("  setup.grid[{0}] = {1};\n  setup.block[{0}] = {2};\n  setup.thread[{0}] = {3};\n",
                axis, setup.grid[axis], setup.block[axis], setup.thread[axis]);
  for (size_t i = 0; i < source.counters.size(); ++i)
    text += formatv("  setup.counters[{0}] = {1};  // {2}\n", i, literal(setup.counters[i]),
                    commentSafe(source.counters[i]));
  text += formatv("  setup.isAlone = {0};\n", setup.isAlone);
  text += formatv("  setup.counterMask = {0};\n  setup.hitsToSkip = {1};\n", setup.counterMask,
                  setup.hitsToSkip);
  for (const auto& [name, expected] :
       {std::pair{"intended", setup.intended}, {"wrapped", setup.wrapped}})
    text += formatv("  setup.{0} = {{{1}, {2}, {3}ull};\n", name, literal(expected.value),
                    literal(expected.other), expected.address);
  for (size_t i = 0; i < source.slots.size(); ++i)
    text += formatv("  setup.slots[{0}] = {{{1}, {2}, Content({3})};  // {4}\n", i,
                    literal(setup.slots[i].integer), setup.slots[i].table,
                    static_cast<int>(setup.slots[i].content), commentSafe(source.slots[i]));
  return text;
}

/// The arguments are always the intended ones, so that the kernel's own types decide what arrives.
std::optional<std::string> kernelSide(const Subject& subject, const KernelSource& source) {
  if (source.unavailableBecause) return std::nullopt;
  const std::optional<Staging> staging =
      llvm::expectedToOptional(stageKernel(subject.replay, subject.witness, source, Width::Wide));
  if (!staging) return std::nullopt;
  return formatv(
      "{0}\n#line 1 \"launch\"\nconst auto widthlint_kernel = {1};\n\nnamespace widthlint {{\n\n"
      "const dim3 kGrid({2:$[, ]});\nconst dim3 kBlock({3:$[, ]});\nconstexpr int kTableCount = "
      "{4};\n"
      "constexpr unsigned long long kDataBefore = {5};\nconstexpr unsigned long long kDataAfter = "
      "{6};\n\n"
      "void describeWitness(KernelSetup& setup) {{\n{7}}\n\n}  // namespace widthlint\n",
      source.code.text, *source.code.kernel, llvm::iterator_range(staging->grid),
      llvm::iterator_range(staging->block), staging->tableCount, staging->dataBefore,
      staging->dataAfter, describeSetup(*staging, source));
}

/// Nothing, where the real kernel cannot show the fault.
std::optional<std::string> kernelTest(const Subject& subject, const json::Object& probe) {
  const bool ranInVain =
      textAt(probe, "device") == "gpu" &&
      (textAt(probe, "evidence") != "kernel" || textAt(probe, "verdict") != "confirmed");
  if (!subject.plan || ranInVain) return std::nullopt;
  const std::optional<std::string> original = kernelSide(subject, subject.plan->original);
  if (!original || wrapsOnHost(subject.replay, subject.witness)) return std::nullopt;
  const std::string repaired = kernelSide(subject, subject.plan->repaired)
                                   .value_or(
                                       "#error \"No repair was known. Repair the kernel above, and "
                                       "build without this flag.\"\n");
  return formatv("#ifndef {4}\n{0}#else\n{1}#endif\n\n{2}\n{3}", *original, repaired,
                 runtimeFile("Regression.cuh"), runtimeFile("KernelTest.cuh"), kRepairedMacro);
}

std::string heading(const Finding& finding, const std::string& name, bool isReal) {
  return formatv(
      "{7}{0}:{1} [{2}]\n// {3}\n// It runs {4}, in little memory.\n//\n"
      "//   nvcc {5}{6} && ./a.out                       # fails: the bug\n"
      "//   nvcc {5}{6} -D{8} && ./a.out  # passes: the repair\n//\n"
      "// Exit status: 0 passed, 1 failed, 2 could not run, 77 no GPU.\n\n",
      commentSafe(finding.site.file), finding.site.line, commentSafe(finding.check),
      commentSafe(finding.message),
      isReal ? "a copy of the real kernel at the breaking shape"
             : "the finding's index arithmetic at the breaking input",
      isReal ? "-std=c++20 --expt-relaxed-constexpr -arch=native " : "", name, kTestHeading,
      kRepairedMacro);
}

std::string fileNameFor(const Finding& finding, size_t position) {
  std::string stem = llvm::sys::path::stem(finding.site.file).str();
  std::ranges::replace_if(stem, std::not_fn(llvm::isAlnum), '_');
  return formatv("{0}{1}_{2}_{3}{4}", kTestPrefix, position + 1, stem, finding.site.line,
                 kCopyExtension);
}

}  // namespace

llvm::Expected<size_t> emitTests(const Bundle& bundle, const std::string& folder) {
  size_t written = 0;
  for (size_t i = 0; i < bundle.report.findings.size(); ++i) {
    const ReportedFinding& finding = bundle.report.findings[i];
    const std::optional<Subject> subject = Subject::of(bundle.report, bundle.kernels, i);
    if (!subject || subject->replay.judge(subject->witness) != Standing::Faulty) continue;
    const json::Object probe = probeOf(finding);
    const json::Object* generated = probe.getObject("generated");
    const std::optional<std::string> real = kernelTest(*subject, probe);
    const std::string name = fileNameFor(finding, i);
    const std::string body = real ? *real : chainTest(*subject, generated ? *generated : probe);
    if (auto error = writeFile(folder, name, heading(finding, name, real.has_value()) + body))
      return error;
    ++written;
  }
  return written;
}

}  // namespace widthlint::probing
