#pragma once

#include "driver/parse/SourceView.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"

namespace widthlint {

/// One of PyTorch's umbrella headers, precompiled. At first it is pruned to one file's names.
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

  /// Makes one that serves `names`, or every name if one was found before. Null on failure.
  const Preamble* extend(llvm::StringRef umbrella, const Setup& setup,
                         const llvm::StringSet<>& names, const ProjectIndex& project);

 private:
  std::optional<std::string> folder_;
  std::map<std::string, std::optional<Preamble>> byKey_;
};

}  // namespace widthlint
