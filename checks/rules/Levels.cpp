#include "checks/rules/Levels.h"

#include "checks/rules/Inputs.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

bool isBackward(llvm::StringRef function) {
  return function.contains_insensitive("backward") || function.contains_insensitive("bwd");
}

}  // namespace

bool isWidenedInPassing(const Program& program, const Sink& sink, ValueId subject) {
  if (program.isCut(subject)) return false;
  if (sink.isArgument) return true;
  const bool isOnHost =
      sink.launch == kOnHost && !usesInput(program, sink.value, {InputKind::BlockIndex});
  const bool sizesWork = sink.kind == SinkKind::Allocation || sink.kind == SinkKind::Launch ||
                         sink.kind == SinkKind::LoopStep;
  return isOnHost && !sizesWork && program[subject].op != Op::Counter;
}

void lowerLimitsOfBackwardPasses(std::vector<Candidate>& candidates) {
  const auto limitOf = [](const Finding& finding) {
    const bool isLimit = finding.level != Level::Low && finding.witness &&
                         finding.witness->intended == finding.witness->actual &&
                         finding.chain->sink.kind == SinkKind::Launch;
    return isLimit ? finding.site.file + ":" + finding.chain->sink.target : "";
  };
  std::set<std::string> forward;
  for (const Candidate& candidate : candidates)
    if (!isBackward(candidate.finding.function)) forward.insert(limitOf(candidate.finding));
  forward.erase("");
  for (Candidate& candidate : candidates) {
    Finding& finding = candidate.finding;
    if (!isBackward(finding.function) || !forward.contains(limitOf(finding))) continue;
    finding.level = Level::Low;
    finding.notes.emplace_back(
        "low: the forward pass is likely to be rejected first, on the same axis");
  }
}

bool isTestFile(std::string_view path) {
  const llvm::StringRef name = llvm::sys::path::stem(path);
  return name.starts_with("test_") || name.starts_with("test-") || name.ends_with("_test") ||
         name.ends_with("_tests");
}

}  // namespace widthlint
