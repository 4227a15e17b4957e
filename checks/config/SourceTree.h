#pragma once

// A gate judges revisions that are not on the disk: the base, the staged files, a pushed commit.
// Each is the disk with some files laid over it. Files keep their paths, so all revisions share the
// cache, the generated headers and the submodules, and nothing is copied.

#include <functional>
#include <map>

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace widthlint {

class SourceTree : public llvm::vfs::ProxyFileSystem {
 public:
  enum class Kind { Absent, File, Link };
  /// A file's bytes or a link's target. It is called when they are first needed.
  using Loader = std::function<std::optional<std::string>()>;

  SourceTree() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  /// Lays an entry over the disk, before the tree is read. No folder of the absolute `path` may be
  /// a link in this tree.
  void set(const std::string& path, Kind kind, Loader load = nullptr);

  bool isPlainDisk() const { return entries_.empty(); }
  /// Whether a file that was laid over the disk is at or under the path.
  bool adds(llvm::StringRef path) const;

  /// The absolute path without links. Nothing if there is no such file.
  std::optional<std::string> resolve(llvm::StringRef path) const { return resolve(path, 0); }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine& path, std::error_code& error) override;

  /// While it lives, this process and those it forks read their sources from the tree.
  class Use {
   public:
    explicit Use(llvm::IntrusiveRefCntPtr<SourceTree> tree);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    llvm::IntrusiveRefCntPtr<SourceTree> outer_;
  };
  /// The disk, if no tree is in use.
  static SourceTree& current();

 private:
  struct Entry {
    Kind kind;
    mutable Loader load;
    mutable std::optional<std::string> bytes;

    const std::optional<std::string>& content() const;
  };

  std::optional<std::string> resolve(llvm::StringRef path, unsigned links) const;
  std::optional<std::string> step(const std::string& folder, llvm::StringRef name,
                                  unsigned links) const;

  std::map<std::string, Entry, std::less<>> entries_;
  /// The folders of the entries that exist, and whether the disk has them too.
  std::map<std::string, bool, std::less<>> folders_;
  mutable llvm::StringMap<std::string> realFolders_;
};

/// A file that holds a copy of `bytes`.
std::unique_ptr<llvm::vfs::File> fileInMemory(llvm::vfs::Status status, llvm::StringRef bytes);

}  // namespace widthlint
