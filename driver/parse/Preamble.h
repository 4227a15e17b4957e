#pragma once

#include "driver/parse/SourceView.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"

namespace widthlint {

/// One of PyTorch's umbrella headers, pruned to what files have asked for so far, and precompiled.
/// Other headers are quicker to prune than to load.
struct Preamble {
  std::unique_ptr<llvm::MemoryBuffer> storage;
  llvm::StringRef precompiled;
  llvm::StringRef names;   ///< A summary of DeclaredNames.
  llvm::StringRef inputs;  ///< A line for each file that it was made from: stamp, digest, path.
  llvm::StringSet<> omittedNames;

  /// By path.
  std::vector<std::pair<std::string, std::string>> inputDigests() const;
};

/// The largest umbrella among these PyTorch headers.
std::optional<llvm::StringRef> umbrellaAmong(const std::set<std::string>& headers);

/// Shares preambles between files, processes and runs. A result lasts until the next call.
class Preambles {
 public:
  /// With no `folder`, they last only as long as this object.
  explicit Preambles(std::optional<std::string> folder) : folder_(std::move(folder)) {}

  /// Null if there is none, or its headers have changed.
  const Preamble* find(llvm::StringRef umbrella, const Setup& setup);

  /// Makes one that serves `names` as well as all that the last one found did. Null on failure.
  const Preamble* extend(llvm::StringRef umbrella, const Setup& setup,
                         const llvm::StringSet<>& names, const ProjectIndex& project);

 private:
  std::optional<std::string> folder_;
  std::optional<std::string> key_;
  std::optional<Preamble> current_;
};

}  // namespace widthlint
