#include "checks/grade/RootCauses.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "checks/grade/Levels.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

namespace widthlint {
namespace {

bool isLow(const Candidate& candidate) { return candidate.finding.level == Level::Low; }

/// The places that a finding tells its reader to change, and its launch.
void addSitesOf(const Finding& finding, std::set<Site>& sites) {
  sites.insert(finding.site);
  for (const TraceStep& step : finding.trace)
    if (step.narrow || step.stage == Stage::Launch) sites.insert(step.site);
}

bool doubtsSource(const Reason& reason) {
  return reason.is(ReasonKind::ThinEvidence) || reason.is(ReasonKind::UnprovenLanguage);
}

/// Whether it would be shown in a language that needs no sample.
bool isLowOnlyBySource(const Candidate& candidate) {
  if (llvm::none_of(candidate.finding.reasons, doubtsSource)) return false;
  Finding rest{.reasons = candidate.finding.reasons};
  std::erase_if(rest.reasons, doubtsSource);
  grade(rest);
  return rest.level != Level::Low;
}

void absorbSteps(Finding& into, const Finding& other) {
  // A launch that passes a limit has no narrow step, but must change all the same.
  const bool hasNarrow =
      llvm::any_of(other.trace, [](const TraceStep& step) { return step.narrow; });
  for (TraceStep step : other.trace) {
    step.narrow |= !hasNarrow && step.stage == Stage::Launch && step.site == other.site;
    if (!step.narrow || (step.stage == Stage::Launch && step.site == into.trace.back().site))
      continue;
    const auto last = into.trace.end() - 1;
    const auto same = std::ranges::find(into.trace.begin(), last, step.site, &TraceStep::site);
    if (same == last)
      into.trace.insert(last, step);
    else if (!same->narrow || same->text == step.text)
      *same = step;
  }
}

void addEdits(const std::vector<Edit>& edits, std::vector<Edit>& into) {
  for (const Edit& edit : edits)
    if (!llvm::is_contained(into, edit)) into.push_back(edit);
}

/// Half a repair would hide the rest, and so would half a guard.
void absorbRepairs(Finding& into, const Finding& other) {
  if (other.guard.empty()) into.guard.clear();
  if (!into.guard.empty()) addEdits(other.guard, into.guard);
  if (into.fix && !other.fix) {
    into.fix.reset();
    into.noFixBecause = other.noFixBecause;
  }
  if (!into.fix) return;
  addEdits(other.fix->edits, into.fix->edits);
  const auto isUnsafeAnyway = [](const Fix& fix) {
    return fix.unsafeBecause && fix.sharedNames.empty();
  };
  if (isUnsafeAnyway(*into.fix) || !other.fix->unsafeBecause) return;
  if (!into.fix->unsafeBecause || isUnsafeAnyway(*other.fix))
    into.fix->unsafeBecause = other.fix->unsafeBecause;
  for (const auto& [name, shared] : other.fix->sharedNames)
    into.fix->sharedNames.try_emplace(name, shared).first->second.widensOnlyInts &=
        shared.widensOnlyInts;
  if (isUnsafeAnyway(*other.fix)) into.fix->sharedNames.clear();
}

/// Conditions are in the names of one entry function, so each other one needs its own guard.
void absorbConditions(Candidate& into, const Candidate& other) {
  if (other.finding.entry != into.finding.entry || into.conditions.empty()) return;
  if (other.conditions.empty()) into.conditions.clear();
  for (const std::string& condition : other.conditions)
    if (!llvm::is_contained(into.conditions, condition)) into.conditions.push_back(condition);
}

}  // namespace

void absorb(Candidate& leader, const Candidate& member) {
  absorbSteps(leader.finding, member.finding);
  absorbRepairs(leader.finding, member.finding);
  absorbConditions(leader, member);
  // A value that sizes a buffer does so even if another of its uses fails more cheaply.
  const Finding& other = member.finding;
  if (other.sizesBuffer && other.site == leader.finding.site && other.level != Level::Low)
    leader.finding.isNearCompute |= other.isNearCompute;
}

std::string fingerprintOf(const Finding& finding) {
  std::vector<std::string> parts;
  for (const TraceStep& step : finding.trace) {
    if (!step.narrow) continue;
    // Formatters add these when they break a line, and so move the place where long text is cut.
    constexpr size_t kComparedLetters = 100;
    std::string text = step.text;
    std::erase_if(text,
                  [](char c) { return llvm::isSpace(c) || llvm::StringRef("(),\\").contains(c); });
    parts.push_back(text.substr(0, kComparedLetters));
  }
  std::ranges::sort(parts);
  const std::string text = finding.function + "\n" + llvm::join(parts, "\n");
  // 128 bits, so that two findings do not share a fingerprint by chance.
  constexpr size_t kDigits = 32;
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text)), true)
      .substr(0, kDigits);
}

std::vector<std::vector<size_t>> groupByRootCause(const std::vector<Candidate>& candidates) {
  // Such faults go with a clear case beside them, since the reads need the repair of the write.
  std::vector<bool> joins;
  std::set<Site> likelySites;
  for (const Candidate& candidate : candidates) {
    joins.push_back(isLowOnlyBySource(candidate));
    if (joins.back() || llvm::none_of(candidate.finding.reasons, doubtsSource))
      likelySites.insert(candidate.finding.site);
  }
  // The best candidate comes first, and so becomes the leader of its group.
  std::vector<size_t> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  const auto strengthOf = [&](size_t index) {
    const Candidate& candidate = candidates[index];
    return std::tuple(candidate.finding.level, candidate.finding.witness.has_value(),
                      bool{joins[index]}, !hasReason(candidate.finding, ReasonKind::ThinEvidence),
                      candidate.evidence);
  };
  std::ranges::sort(order, [&](size_t a, size_t b) {
    if (const auto strength = strengthOf(a) <=> strengthOf(b); strength != 0) return strength > 0;
    return std::tie(candidates[a].finding.site, a) < std::tie(candidates[b].finding.site, b);
  });
  std::vector<size_t> leaders(order.size());
  const auto leaderOf = [&](size_t rank) {
    while (leaders[rank] != rank) rank = leaders[rank];
    return rank;
  };
  // Low faults are grouped apart, so what is shown does not depend on the level asked. Where nearly
  // all is low, the doubtful faults would tie a whole kernel into one finding.
  enum class Standing { Shown, Low, Doubtful };
  std::map<std::pair<Standing, std::string_view>, size_t> firstWithCause;
  std::set<Site> reported;
  std::vector<size_t> kept;
  for (size_t rank = 0; rank < order.size(); ++rank) {
    leaders[rank] = rank;
    const Candidate& candidate = candidates[order[rank]];
    const Site& site = candidate.finding.site;
    const auto shared = llvm::find_if(candidate.causes, [&](const std::string& cause) {
      return firstWithCause.contains({Standing::Shown, cause});
    });
    if (!isLow(candidate)) addSitesOf(candidate.finding, reported);
    const bool isBesideShown = isLow(candidate) && shared != candidate.causes.end();
    if (isBesideShown && joins[order[rank]]) {
      leaders[rank] = firstWithCause.at({Standing::Shown, *shared});
      kept.push_back(rank);
      continue;
    }
    // An undecided step beside a shown fault mostly just carries that fault's wrong value.
    if (isBesideShown && (!candidate.finding.witness || reported.contains(site))) continue;
    kept.push_back(rank);
    Standing standing = likelySites.contains(site) ? Standing::Low : Standing::Doubtful;
    if (!isLow(candidate)) standing = Standing::Shown;
    for (const std::string& cause : candidate.causes) {
      const size_t other =
          leaderOf(firstWithCause.try_emplace({standing, cause}, rank).first->second);
      const size_t own = leaderOf(rank);
      leaders[std::max(own, other)] = std::min(own, other);
    }
  }
  std::vector<std::vector<size_t>> groups(order.size());
  for (const size_t rank : kept) groups[leaderOf(rank)].push_back(order[rank]);
  std::erase_if(groups, [](const std::vector<size_t>& group) { return group.empty(); });
  return groups;
}

}  // namespace widthlint
