#pragma once

#include <vector>

#include "llvm/Support/Error.h"

namespace widthlint {

/// A file that differs between a commit and the working tree. A rename is a removal and an
/// addition.
struct ChangedFile {
  enum class Kind { Absent, File, SymbolicLink, Submodule };

  std::string path;
  Kind before = Kind::Absent;
  std::string blob;  ///< The id of its earlier content.
};

/// A git working tree, read through the `git` command. Paths start from its top folder.
class Repository {
 public:
  /// The repository that holds `folder`.
  static llvm::Expected<Repository> open(const std::string& folder);

  const std::string& top() const { return top_; }

  /// Where HEAD's history left that of `revision`; before the first commit, HEAD is the empty tree.
  llvm::Expected<std::string> branchPoint(const std::string& revision) const;

  llvm::Expected<std::vector<ChangedFile>> changesSince(const std::string& commit) const;

  /// Those of submodules too.
  llvm::Expected<std::vector<std::string>> trackedFiles() const;
  llvm::Expected<std::vector<std::string>> untrackedFiles() const;
  /// A folder that is ignored as a whole is one entry.
  llvm::Expected<std::vector<std::string>> ignoredPaths() const;

  /// The content of each blob, in order.
  llvm::Expected<std::vector<std::string>> readBlobs(llvm::ArrayRef<std::string> ids) const;

 private:
  explicit Repository(std::string top) : top_(std::move(top)) {}

  llvm::Expected<std::string> git(llvm::ArrayRef<llvm::StringRef> arguments,
                                  llvm::StringRef input = "") const;
  /// The first line that the command prints, or nothing if it fails.
  std::optional<std::string> ask(llvm::ArrayRef<llvm::StringRef> arguments) const;
  llvm::Expected<std::vector<std::string>> list(llvm::ArrayRef<llvm::StringRef> arguments) const;
  llvm::Error missingHistory(const std::string& problem, llvm::StringRef remedy) const;

  std::string top_;
};

}  // namespace widthlint
