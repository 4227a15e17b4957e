#pragma once

#include <map>

#include "checks/explain/SizeGuards.h"
#include "checks/model/Candidate.h"

namespace widthlint {

/// Works out, for the findings of one program, the host guard that would make them void.
class GuardHints {
 public:
  /// Notes a use of the source at `site`. A guard must cover them all, reported or not.
  void observe(const std::string& site, Use use) { uses_[site].push_back(std::move(use)); }

  /// Fills the conditions of candidates that come from `program`, and forgets its uses.
  void finish(const Program& program, std::span<Candidate> candidates);

 private:
  std::map<std::string, std::vector<Use>> uses_;
};

}  // namespace widthlint
