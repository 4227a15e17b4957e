#include "checks/grade/Grader.h"

#include "checks/grade/Levels.h"
#include "checks/grade/RootCauses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

/// Nobody would review a longer guard, so none is offered.
constexpr size_t kMostConditions = 12;

bool isTestFile(std::string_view path) {
  const llvm::StringRef name = llvm::sys::path::stem(path);
  return name.starts_with("test_") || name.starts_with("test-") || name.ends_with("_test") ||
         name.ends_with("_tests");
}

void gradeEach(std::vector<Candidate>& candidates) {
  for (Candidate& candidate : candidates) {
    Finding& finding = candidate.finding;
    if (isTestFile(finding.site.file)) finding.reasons.push_back(because(ReasonKind::TestCode));
    grade(finding);
  }
}

/// The sibling shows that large sizes are expected, so a finding that needs one becomes a finding
/// about the difference.
void addSibling(Finding& finding, const Sibling& sibling) {
  const auto needsLargeSize = [](const Reason& reason) {
    return std::ranges::any_of(
        std::array{ReasonKind::TypicalBound, ReasonKind::Memory, ReasonKind::SharedMemory,
                   ReasonKind::BlockCount, ReasonKind::UnfollowedValue, ReasonKind::NoOrdinaryCall},
        [&](ReasonKind kind) { return reason.is(kind); });
  };
  const bool isLow = finding.level == Level::Low;
  if (isLow && llvm::none_of(finding.reasons, needsLargeSize)) return;
  finding.trace.insert(finding.trace.begin(), sibling.wideOffset);
  if (isLow) {
    finding.check = "width-asymmetric-paths";
    finding.message = sibling.difference + ": " + finding.message;
  } else {
    finding.notes.push_back(sibling.difference);
  }
  regrade(finding, because(ReasonKind::WideSibling, sibling.difference));
}

std::string guardHintOf(const Candidate& candidate) {
  return llvm::join(candidate.conditions,
                    candidate.finding.site.file.ends_with(".py") ? " and " : " && ");
}

}  // namespace

std::vector<std::vector<size_t>> groupFaults(std::vector<Candidate> candidates) {
  gradeEach(candidates);
  return groupByRootCause(candidates);
}

std::vector<Finding> gradeFaults(std::vector<Candidate> candidates,
                                 llvm::function_ref<void(Candidate&)> unpack) {
  gradeEach(candidates);
  std::vector<Finding> findings;
  for (const std::vector<size_t>& group : groupByRootCause(candidates)) {
    Candidate& leader = candidates[group.front()];
    for (const size_t member : llvm::drop_begin(group)) absorb(leader, candidates[member]);
    unpack(leader);
    Finding& finding = findings.emplace_back(std::move(leader.finding));
    leader.finding.site = finding.site;
    finding.fingerprint = fingerprintOf(finding);
    if (!leader.conditions.empty() && leader.conditions.size() <= kMostConditions)
      finding.guardHint = guardHintOf(leader);
    if (leader.sibling) addSibling(finding, *leader.sibling);
  }
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tie(finding.site, finding.check, finding.message);
  });
  return findings;
}

}  // namespace widthlint
