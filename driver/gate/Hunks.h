#pragma once

// The lines that a change touched, for placing an annotation and for seeing that a cast was taken
// out. A line on which only comments or spaces differ is not touched.

#include "checks/model/Finding.h"
#include "driver/gate/impact/Scans.h"

namespace widthlint {

/// Paths are absolute, and those of the later side.
class Hunks {
 public:
  using EarlierPath = std::function<std::optional<std::string>(const std::string&)>;

  Hunks(Scans& scans, EarlierPath earlierPathOf)
      : scans_(scans), earlierPathOf_(std::move(earlierPathOf)) {}

  /// Whether a line of the site was added or edited.
  bool touches(const Site& site);

  /// Whether the step, which stands at `site`, has lost a 64-bit type or a cast to one.
  bool narrows(const Site& site, const TraceStep& step);

  /// The touched line that bears most on a finding with these steps; for removed lines, the line
  /// after them. `suspects` are other files that may be to blame.
  std::optional<Site> nearestTo(llvm::ArrayRef<TraceStep> steps,
                                const std::set<std::string>& suspects);

 private:
  struct Hunk {
    unsigned first = 1;  ///< Of the added lines, or the line after the removed ones.
    unsigned last = 1;
    std::vector<std::string> removed;  ///< Each with a space after each token.
    std::map<unsigned, std::string> added;

    bool covers(const Site& site) const;
  };

  const std::vector<Hunk>& of(const std::string& path);

  Scans& scans_;
  EarlierPath earlierPathOf_;
  std::map<std::string, std::vector<Hunk>> hunks_;
};

}  // namespace widthlint
