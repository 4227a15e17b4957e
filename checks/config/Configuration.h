#pragma once

// Reads a project's `.widthlint.yaml`: which checks run, which files are excluded, how sources are
// compiled, and what is known of sizes and functions. A mistake in it is an error with a line and a
// column.
//
// The rest of this folder is what the command, the plugin and the editor must all read alike:
// suppression comments, ignore patterns, and the file system that sources come through.

#include "checks/config/IgnoreRules.h"
#include "checks/model/Settings.h"
#include "llvm/Support/Error.h"

namespace widthlint {

inline constexpr llvm::StringLiteral kConfigurationName = ".widthlint.yaml";

/// One .widthlint.yaml, or the defaults.
struct Configuration {
  std::optional<std::string> path;  ///< Absolute; none for the defaults.
  std::string text;                 ///< As read, for cache keys.
  Settings settings;
  IgnoreRules excludes;
  std::vector<std::string> includeFolders;  ///< Absolute.
  std::vector<std::string> defines;         ///< NAME or NAME=VALUE.

  bool targetsWindows = false;

  /// The include folders, the defines and the target, as a compiler takes them.
  std::vector<std::string> compilerFlags() const;

  /// Whether an absolute path is excluded: it is not analyzed, and findings in it are not shown.
  bool isExcluded(llvm::StringRef file) const;
};

/// `path` is absolute. Errors read "path:line:column: what is wrong".
llvm::Expected<Configuration> parseConfiguration(llvm::StringRef text, llvm::StringRef path);
llvm::Expected<Configuration> readConfiguration(llvm::StringRef path);

/// Finds the nearest .widthlint.yaml at or above a file's folder, and reads each only once.
class ConfigurationFinder {
 public:
  /// `file` is absolute. The result lives as long as the finder.
  llvm::Expected<const Configuration&> forFile(llvm::StringRef file);

 private:
  llvm::Expected<const Configuration&> forFolder(llvm::StringRef folder);

  std::map<std::string, Configuration> byPath_;
  std::map<std::string, const Configuration*, std::less<>> byFolder_;
};

}  // namespace widthlint
