#pragma once

#include <map>

#include "checks/model/Finding.h"
#include "llvm/Support/Error.h"

namespace widthlint {

/// File contents by real, absolute path.
using Texts = std::map<std::string, std::string>;

/// The project's files with the edits made so far, in memory.
class Draft {
 public:
  /// Reads the file, so that it can be edited. False if it cannot be read.
  bool open(const std::string& path);

  /// The edits name open files, and either are equal or do not touch.
  Draft with(std::vector<Edit> edits) const;
  void replace(const std::string& path, std::string text) { texts_[path] = std::move(text); }

  const std::string& original(const std::string& path) const { return originals_->at(path); }
  const std::string& text(const std::string& path) const;
  /// The files that differ from the disk.
  Texts changes() const;

  /// Replaces the changed files, with their permissions, owners and links. If one cannot be
  /// written, or has changed since it was read, none is.
  llvm::Error save() const;

 private:
  std::shared_ptr<Texts> originals_ = std::make_shared<Texts>();
  Texts texts_;
};

/// Whether two different edits cannot both be made.
bool collide(const Edit& a, const Edit& b);

}  // namespace widthlint
