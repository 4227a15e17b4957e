#pragma once

#include <map>

#include "checks/explain/SizeGuards.h"
#include "checks/model/Candidate.h"

namespace widthlint {

/// Works out, for the findings of one program, the host guard that would make them void, and the
/// tighter condition for a dispatch that lets too much through.
class GuardHints {
 public:
  /// `work` counts the steps of reasoning that the guards of the whole file have taken.
  GuardHints(const Checkpoints& checkpoints, size_t& work)
      : checkpoints_(checkpoints), work_(work) {}

  /// Notes a use of the source at `site`. A guard must cover them all, reported or not.
  void observe(const std::string& site, Use use) { uses_[site].push_back(std::move(use)); }

  /// Fills in the guards of candidates that come from `program`, and forgets its uses.
  void finish(const Program& program, std::span<Candidate> candidates);

 private:
  const Checkpoints& checkpoints_;
  size_t& work_;
  std::map<std::string, std::vector<Use>> uses_;
};

}  // namespace widthlint
