#pragma once

// The gate needs revisions and diffs, and the search for files needs to know what is tracked. Runs
// the `git` command, which alone knows all of a repository's formats.

#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace widthlint {

class Git {
 public:
  explicit Git(std::string folder) : folder_(std::move(folder)) {}

  /// What the command prints.
  llvm::Expected<std::string> run(llvm::ArrayRef<llvm::StringRef> arguments,
                                  llvm::StringRef input = "") const;
  /// The first line that it prints, or nothing if it fails.
  std::optional<std::string> ask(llvm::ArrayRef<llvm::StringRef> arguments) const;
  /// The fields between its NUL bytes.
  llvm::Expected<std::vector<std::string>> list(llvm::ArrayRef<llvm::StringRef> arguments) const;

 private:
  std::string folder_;
};

}  // namespace widthlint
