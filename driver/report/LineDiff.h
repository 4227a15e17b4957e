#pragma once

#include <string>
#include <vector>

#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// Two versions of a text, compared line by line.
class LineDiff {
 public:
  /// Both texts must outlive it.
  LineDiff(llvm::StringRef before, llvm::StringRef after);

  /// The runs of new or changed lines, as parts of the later text.
  std::vector<llvm::StringRef> newText() const;

  /// A unified diff that `git apply` and `patch -p1` take.
  std::string patch(llvm::StringRef path) const;

  /// The lines [oldBegin, oldEnd) became [newBegin, newEnd), counted from 0.
  struct Change {
    size_t oldBegin, oldEnd, newBegin, newEnd;
  };
  const std::vector<Change>& changes() const { return changes_; }

 private:
  std::vector<llvm::StringRef> before_;  ///< With their line ends.
  std::vector<llvm::StringRef> after_;
  std::vector<Change> changes_;
};

}  // namespace widthlint
