#include "checks/engine/JointRepairs.h"

#include <set>

#include "checks/grade/Grader.h"
#include "checks/grade/Levels.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using Group = std::vector<size_t>;

std::set<std::string> sizesOf(const Candidate& fault) {
  std::set<std::string> names;
  if (const std::optional<Chain>& chain = fault.finding.chain)
    for (const Value& node : chain->nodes)
      if (node.op == Op::Input && !isPosition(node.kind)) names.insert(node.name);
  return names;
}

/// Whether `access` may index what `allocation` makes. Too small an allocation fails loudly, and a
/// right one with a wrapped index does not.
bool isIndexOf(const Candidate& access, const Candidate& allocation) {
  if (allocation.chain.kind != SinkKind::Allocation || access.chain.kind != SinkKind::Access ||
      access.finding.entry != allocation.finding.entry || access.chain.steps.empty() ||
      !hasReason(access.finding, ReasonKind::OrdinarySizes))
    return false;
  const std::set<std::string> sizes = sizesOf(allocation);
  return llvm::any_of(sizesOf(access),
                      [&](const std::string& name) { return sizes.contains(name); });
}

/// The insertions that tighten one condition follow each other.
void addDispatch(const std::set<Edit>& edits, Fix& fix) {
  for (const Edit& edit : edits) {
    const auto same = llvm::find_if(fix.edits, [&](const Edit& other) {
      return other.file == edit.file && other.offset == edit.offset && other.length == 0;
    });
    if (same == fix.edits.end())
      fix.edits.push_back(edit);
    else if (same->replacement.find(edit.replacement) == std::string::npos)
      same->replacement += edit.replacement;
  }
  std::ranges::sort(fix.edits);
}

class Repairs {
 public:
  Repairs(std::span<Candidate* const> faults, const Repairer& repairer)
      : faults_(faults), repairer_(repairer) {
    std::vector<Candidate> copies;
    for (const auto [index, fault] : llvm::enumerate(faults)) {
      // Grouping reads no chain, and that is most of a fault.
      std::optional<Chain> chain = std::exchange(fault->finding.chain, {});
      copies.push_back(*fault);
      fault->finding.chain = std::move(chain);
      if (fault->chain.isStrided) terms_.emplace(fault->chain.address, index);
    }
    groups_ = groupFaults(std::move(copies));
  }

  void run() {
    for (const Group& group : groups_) {
      const Repair repair = repairOf(group);
      for (const size_t member : group) {
        faults_[member]->finding.fix = repair.fix;
        faults_[member]->finding.noFixBecause = repair.whyNot;
      }
    }
  }

 private:
  Repair repairOf(const Group& group) const {
    std::set<size_t> members(group.begin(), group.end());
    for (const size_t member : group)
      if (faults_[member]->chain.kind == SinkKind::Allocation)
        for (const Group& other : groups_)
          if (isIndexOf(*faults_[other.front()], *faults_[member]))
            members.insert(other.begin(), other.end());
    std::set<size_t> withTerms = members;
    for (const size_t member : members)
      for (const auto& [address, term] :
           llvm::make_range(terms_.equal_range(faults_[member]->chain.address)))
        withTerms.insert(term);
    // Code out of sight may take only 32 bits, and the addresses can be right without it.
    std::set<size_t> own = members;
    std::erase_if(own,
                  [&](size_t member) { return faults_[member]->chain.kind == SinkKind::Size; });
    Repair best = repairAll(withTerms);
    const auto fallBackTo = [&](const std::set<size_t>& fewer) {
      if (best.fix && !best.fix->unsafeBecause) return;
      if (Repair other = repairAll(fewer); !best.fix || (other.fix && !other.fix->unsafeBecause))
        best = std::move(other);
    };
    // What is left out keeps a finding of its own.
    if (withTerms != members) fallBackTo(members);
    if (!own.empty() && own != members) fallBackTo(own);
    if (!best.fix && members.size() > group.size() && repairAll({group.begin(), group.end()}).fix)
      best.whyNot =
          "a wider allocation would hide its index, which has no fix: " + best.whyNot.value_or("");
    return best;
  }

  Repair repairAll(const std::set<size_t>& members) const {
    std::vector<NarrowChain> chains;
    std::set<Edit> dispatch;
    for (const size_t member : members) {
      const NarrowChain& chain = faults_[member]->chain;
      dispatch.insert(chain.dispatch.begin(), chain.dispatch.end());
      if (chain.dispatch.empty() && !chain.narrow.empty()) chains.push_back(chain);
    }
    if (chains.empty() && dispatch.empty()) return {};
    Repair repair = chains.empty() ? Repair{Fix()} : repairer_(chains);
    if (repair.fix) addDispatch(dispatch, *repair.fix);
    return repair;
  }

  std::span<Candidate* const> faults_;
  const Repairer& repairer_;
  std::vector<Group> groups_;
  std::multimap<std::string, size_t> terms_;  ///< The strided faults, by their address.
};

}  // namespace

void repairFaults(std::span<Candidate* const> faults, const Repairer& repairer) {
  Repairs(faults, repairer).run();
}

}  // namespace widthlint
