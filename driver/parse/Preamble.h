#pragma once

// Library headers are the same for every file, and are most of its tokens. So they are read once,
// into a precompiled preamble: the large stand-ins, or the installed PyTorch. A first pass, in
// which they read as empty, shows which of them a file includes.
//
// A project's own headers are read with each file. They often use undeclared names, and what those
// are taken for depends on the file (tokens/Repair.h).

#include "driver/parse/SourceView.h"
#include "driver/parse/tokens/Prune.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"

namespace widthlint {

struct Preamble {
  std::unique_ptr<llvm::MemoryBuffer> storage;
  llvm::StringRef precompiled;
  llvm::StringRef names;   ///< A summary of DeclaredNames.
  llvm::StringRef inputs;  ///< A line for each file that it was made from: stamp, digest, path.
  /// PyTorch is at first pruned to one file's names. Code with one of these needs more.
  llvm::StringSet<> omittedNames;

  /// By path.
  std::vector<std::pair<std::string, std::string>> inputDigests() const;
};

/// The source of a preamble for PyTorch's `headers`. Nothing unless one of them includes most
/// others.
std::optional<std::string> torchPreambleFor(const std::set<std::string>& headers);

/// The source of a preamble for these large stand-ins, if there are any.
std::optional<std::string> standInPreambleFor(const std::set<std::string>& standIns);

/// Shares preambles between files, processes and runs.
class Preambles {
 public:
  /// With no `folder`, they last only as long as this object.
  explicit Preambles(std::optional<std::string> folder) : folder_(std::move(folder)) {}

  /// Null if there is none, or its headers have changed.
  std::shared_ptr<const Preamble> find(const std::string& source, const Setup& setup) const;

  /// Makes one that serves the `wanted` names, in place of any before. Null on failure.
  std::shared_ptr<const Preamble> make(const std::string& source, const Setup& setup,
                                       NameFilter wanted, const ProjectIndex& project);

 private:
  std::optional<std::string> folder_;
  /// Those that are not on disk, from where they are quick to load again.
  std::map<std::string, std::shared_ptr<const Preamble>> byKey_;
};

}  // namespace widthlint
