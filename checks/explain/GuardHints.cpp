#include "checks/explain/GuardHints.h"

#include <set>

#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// Each use costs a proof. Past this many steps in one file, findings go without a guard, and those
/// that need extraordinary sizes do so much sooner.
constexpr size_t kMostWork = 6'000'000;
constexpr size_t kMostWorkForRareFaults = 300'000;
/// More than these for one step make a guard that nobody would write.
constexpr size_t kMostConditions = 4;

struct Remedy {
  std::vector<std::string> conditions;
  std::vector<Edit> edits;  ///< Empty unless all the conditions can be written.
};

std::vector<Use> distinct(std::vector<Use> uses) {
  std::set<std::pair<ValueId, GuardId>> seen;
  std::erase_if(uses, [&](const Use& use) {
    return use.subject.conditions.empty() &&
           !seen.emplace(use.subject.value, use.sink->guard).second;
  });
  return uses;
}

/// Whether it needs an extraordinary size, or something else speaks against it.
bool isRare(const Candidate& candidate) {
  const std::vector<Reason>& reasons = candidate.finding.reasons;
  return !reasons.front().is(ReasonKind::OrdinarySizes) || candidate.isDoubted;
}

/// Conditions that make all the uses right, each at one of its checkpoints.
Remedy cover(const std::vector<Use>& uses, SizeGuards& guards, bool inPython, size_t mostWork,
             llvm::function_ref<std::vector<Checkpoint>(const Use&)> checkpointsOf) {
  std::map<std::string, std::pair<Checkpoint, std::vector<SizeLimit>>> byPlace;
  for (const Use& use : uses) {
    if (guards.work() > mostWork) return {};
    // A lone use is the one that was reported.
    bool isCovered = uses.size() > 1 && guards.isSafe(use);
    for (const Checkpoint& checkpoint :
         isCovered ? std::vector<Checkpoint>() : checkpointsOf(use)) {
      const std::optional<SizeLimit> limit = guards.limitFor(use, checkpoint);
      if (!limit) continue;
      std::vector<SizeLimit>& limits =
          byPlace.try_emplace(checkpoint.place, checkpoint, std::vector<SizeLimit>())
              .first->second.second;
      if (llvm::none_of(limits, [&](const SizeLimit& known) { return known.implies(*limit); })) {
        std::erase_if(limits, [&](const SizeLimit& known) { return limit->implies(known); });
        limits.push_back(*limit);
      }
      isCovered = limits.size() <= kMostConditions;
      break;
    }
    if (!isCovered) return {};
  }
  Remedy remedy;
  bool isWritten = true;
  for (const auto& [checkpoint, limits] : llvm::make_second_range(byPlace))
    for (const SizeLimit& limit : limits) {
      const std::string size = limit.sizeText(inPython);
      const std::string condition = size + " <= " + limit.limitText(inPython);
      if (!llvm::is_contained(remedy.conditions, condition)) remedy.conditions.push_back(condition);
      const std::vector<Edit> edits = checkpoint.write
                                          ? checkpoint.write(size, limit.limitText(inPython))
                                          : std::vector<Edit>();
      isWritten &= !edits.empty();
      llvm::append_range(remedy.edits, edits);
    }
  if (!isWritten) remedy.edits.clear();
  return remedy;
}

}  // namespace

void GuardHints::finish(const Program& program, std::span<Candidate> candidates) {
  const auto before = [&](const Use& use) {
    std::vector<Checkpoint> found;
    if (checkpoints_.before) found = checkpoints_.before(program, *use.sink, use.subject.value);
    if (found.empty()) found.push_back(entryOf(program));
    return found;
  };
  const auto dispatches = [&](const Use& use) {
    std::vector<Checkpoint> found;
    for (GuardId id = use.sink->guard; id != kAlways; id = program.guards[id].parent)
      if (std::optional<Checkpoint> dispatch = checkpoints_.inDispatch(program, program.guards[id]))
        found.push_back(std::move(*dispatch));
    return found;
  };
  std::optional<SizeGuards> guards;
  std::map<std::pair<std::string, bool>, Remedy> known;
  for (const bool takesRare : {false, true})
    for (Candidate& candidate : candidates) {
      if (isRare(candidate) != takesRare) continue;
      const size_t mostWork = takesRare ? kMostWorkForRareFaults : kMostWork;
      if (!candidate.subjectSite || !candidate.finding.witness) continue;
      const bool inPython = candidate.finding.site.file.ends_with(".py");
      const auto remedyAt = [&](bool isDispatch) -> const Remedy& {
        const auto [entry, isNew] = known.try_emplace({*candidate.subjectSite, isDispatch});
        const std::vector<Use> uses =
            isNew ? distinct(uses_[*candidate.subjectSite]) : std::vector<Use>();
        if (uses.empty() || work_ > mostWork) return entry->second;
        if (!guards) guards.emplace(program, inPython, work_);
        return entry->second = isDispatch ? cover(uses, *guards, inPython, mostWork, dispatches)
                                          : cover(uses, *guards, inPython, mostWork, before);
      };
      candidate.conditions = remedyAt(false).conditions;
      candidate.finding.guard = remedyAt(false).edits;
      if (candidate.evidence.hasWeakGuard && checkpoints_.inDispatch)
        candidate.chain.dispatch = remedyAt(true).edits;
    }
  uses_.clear();
}

}  // namespace widthlint
