#pragma once

// The files of a project search the same folders for the same headers, in each of their passes.
// So the disk is asked once about each path.

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace widthlint {

/// The source files as they were when each was first asked for.
class FileSnapshot : public llvm::vfs::ProxyFileSystem {
 public:
  FileSnapshot();

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;

 private:
  llvm::StringMap<llvm::ErrorOr<llvm::vfs::Status>> statuses_;
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> texts_;
  size_t bytes_ = 0;
};

}  // namespace widthlint
