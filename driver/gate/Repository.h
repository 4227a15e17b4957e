#pragma once

// What a gate asks of git: commits, the files that each has, and their contents.

#include <map>
#include <set>

#include "driver/git/Git.h"

namespace widthlint {

/// What git has at one path.
struct TreeEntry {
  enum class Kind { File, Link, Submodule };

  Kind kind = Kind::File;
  std::optional<std::string> id;  ///< None for whatever the disk has.

  friend bool operator==(const TreeEntry&, const TreeEntry&) = default;
};

/// By path from the repository's top.
using Listing = std::map<std::string, TreeEntry>;

/// The staged files, and how the disk differs from them.
struct Index {
  Listing staged;
  std::set<std::string> edited;        ///< The disk may have something else, or nothing.
  std::set<std::string> notOnDisk;     ///< A sparse checkout leaves them out.
  std::vector<std::string> untracked;  ///< And not ignored.
};

class Repository {
 public:
  /// The repository that holds `folder`. An error names the option or command that is its `user`.
  static llvm::Expected<Repository> open(const std::string& folder, llvm::StringRef user);

  const std::string& top() const { return top_; }

  llvm::Expected<std::string> commitOf(const std::string& revision) const;
  /// Where the history of `tip` left that of `revision`. Before the first commit, HEAD is the empty
  /// tree.
  llvm::Expected<std::string> branchPoint(const std::string& revision,
                                          const std::string& tip) const;

  llvm::Expected<Listing> listingOf(const std::string& commit) const;
  llvm::Expected<Index> readIndex() const;
  /// The paths at which the index differs from HEAD.
  llvm::Expected<std::vector<std::string>> stagedPaths() const;

  /// The content of each blob, by its id.
  llvm::Expected<std::map<std::string, std::string>> readBlobs(
      const std::set<std::string>& ids) const;

 private:
  explicit Repository(const std::string& top) : top_(top), git_(top) {}

  llvm::Error missingHistory(const std::string& problem, llvm::StringRef remedy) const;

  std::string top_;
  Git git_;
};

}  // namespace widthlint
