#pragma once

#include <memory>
#include <set>

#include "driver/gate/Repository.h"
#include "driver/project/AnalyzeProject.h"

namespace widthlint {

/// A temporary copy of a working tree with a change undone. Unlike a checkout of the old commit, it
/// has the submodules and generated headers too, so that only the change can make findings differ.
class OldTree {
 public:
  /// `files` are those that exist now. With a cache folder the copy has the same place in each run,
  /// which lets the analysis reuse its results.
  static llvm::Expected<std::unique_ptr<OldTree>> create(const Repository& repository,
                                                         const std::vector<std::string>& files,
                                                         const std::vector<ChangedFile>& changes,
                                                         const std::string& cacheFolder);
  OldTree(const OldTree&) = delete;
  OldTree& operator=(const OldTree&) = delete;
  ~OldTree();

  /// The options that analyze the copy as `options` analyze the working tree. `files` start from
  /// the top folder; those that the copy lacks are left out.
  llvm::Expected<ProjectOptions> redirect(ProjectOptions options,
                                          const std::set<std::string>& files);

  std::string redirectPath(const std::string& path, const std::string& root) const;
  const std::string& top() const { return top_; }

 private:
  explicit OldTree(std::string original) : original_(std::move(original)) {}

  llvm::Error claimFolder(const std::string& cacheFolder);
  llvm::Error fill(const Repository& repository, const std::vector<std::string>& files,
                   const std::vector<ChangedFile>& changes);
  bool makeFolder(llvm::StringRef folder);
  llvm::Error write(const std::string& path, llvm::StringRef content);
  llvm::Error mirror(const std::string& path);
  void link(const std::string& path, const std::string& target);

  std::string redirectFlag(llvm::StringRef flag, const std::string& root) const;
  llvm::Expected<std::string> redirectDatabase(const std::string& buildFolder);

  std::string original_;
  std::string top_;
  int lock_ = -1;
  std::set<std::string, std::less<>> folders_;
};

}  // namespace widthlint
