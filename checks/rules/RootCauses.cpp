#include "checks/rules/RootCauses.h"

#include <algorithm>
#include <numeric>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

namespace widthlint {
namespace {

bool isLow(const Candidate& candidate) { return candidate.finding.level == Level::Low; }

void absorb(Finding& into, const Finding& other) {
  for (const TraceStep& step : other.trace) {
    if (!step.narrow) continue;
    const auto last = into.trace.end() - 1;
    const auto same = std::ranges::find(into.trace.begin(), last, step.site, &TraceStep::site);
    if (same == last)
      into.trace.insert(last, step);
    else
      *same = step;
  }
  if (!other.fix) into.fix.reset();
  if (!into.fix) return;
  for (const Edit& edit : other.fix->edits)
    if (std::ranges::find(into.fix->edits, edit) == into.fix->edits.end())
      into.fix->edits.push_back(edit);
  if (into.fix->unsafeBecause.empty()) into.fix->unsafeBecause = other.fix->unsafeBecause;
}

std::string fingerprintOf(const Finding& finding) {
  std::vector<std::string> parts;
  for (const TraceStep& step : finding.trace) {
    if (!step.narrow) continue;
    parts.push_back(step.text);
    std::erase_if(parts.back(), llvm::isSpace);
  }
  std::ranges::sort(parts);
  const std::string text = finding.function + "\n" + llvm::join(parts, "\n");
  constexpr size_t kDigits = 32;
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text)), true)
      .substr(0, kDigits);
}

}  // namespace

std::vector<Candidate> mergeByRootCause(std::vector<Candidate> candidates) {
  // The best candidate comes first, and so becomes the leader of its group.
  std::vector<size_t> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t index) {
    const Finding& finding = candidates[index].finding;
    return std::tuple(-static_cast<int>(finding.level), !finding.witness,
                      -candidates[index].evidence, std::cref(finding.site), index);
  });
  std::vector<size_t> leaders(order.size());
  const auto leaderOf = [&](size_t rank) {
    while (leaders[rank] != rank) rank = leaders[rank];
    return rank;
  };
  std::map<std::string, size_t> firstWithCause;
  for (size_t rank = 0; rank < order.size(); ++rank) {
    leaders[rank] = rank;
    const Candidate& candidate = candidates[order[rank]];
    for (const std::string& cause : candidate.causes) {
      const size_t other = leaderOf(firstWithCause.try_emplace(cause, rank).first->second);
      const size_t own = leaderOf(rank);
      // Low findings never link two others, so what is shown does not depend on the level asked.
      if (isLow(candidate) && !isLow(candidates[order[std::max(own, other)]])) continue;
      leaders[std::max(own, other)] = std::min(own, other);
    }
  }

  for (size_t rank = 0; rank < order.size(); ++rank) {
    Candidate& leader = candidates[order[leaderOf(rank)]];
    const Candidate& member = candidates[order[rank]];
    if (&leader != &member && isLow(leader) == isLow(member))
      absorb(leader.finding, member.finding);
  }
  std::vector<Candidate> merged;
  for (size_t rank = 0; rank < order.size(); ++rank) {
    if (leaderOf(rank) != rank) continue;
    merged.push_back(std::move(candidates[order[rank]]));
    merged.back().finding.fingerprint = fingerprintOf(merged.back().finding);
  }
  return merged;
}

}  // namespace widthlint
