#pragma once

// The two sides of a change, as git has them, each laid over the working tree.

#include "driver/gate/Repository.h"
#include "driver/gate/impact/Scans.h"

namespace widthlint {

struct Change {
  enum class End { WorkingTree, Index, Commit };

  std::string base;  ///< The change starts at the merge base of this and `tip`.
  End end = End::WorkingTree;
  std::string tip = "HEAD";   ///< The last commit: the end itself, or the one that it edits.
  bool startsAtBase = false;  ///< Start at `base` itself, which is a parent of a merge.
};

/// Paths are absolute.
struct Revisions {
  Scans::Trees trees;
  std::set<std::string> changed;
  std::set<std::string> submodules;  ///< Those that changed.
  /// Untracked headers, which both sides may include although they are part of neither.
  std::set<std::string> bystanders;
};

/// `settings` are files that the run names, such as its configuration.
llvm::Expected<Revisions> readRevisions(const Repository& repository, const Change& change,
                                        const std::set<std::string>& settings);

}  // namespace widthlint
