#pragma once

// Turns the paths of a run into the files to analyze. A checkout also holds build products,
// environments and the probe's output, whose findings would not be the project's.

#include "checks/config/Configuration.h"

namespace widthlint {

/// A file to analyze. Its paths are absolute.
struct SourceFile {
  std::string path;
  std::string projectTop;              ///< Under which its headers are looked for.
  std::optional<std::string> problem;  ///< Why it cannot be analyzed, if that is already known.
  bool isOutside = false;  ///< The problem is that it may not be read, which is no failure.
};

/// The configuration that governs an absolute path.
using ConfigurationOf = llvm::function_ref<llvm::Expected<const Configuration&>(llvm::StringRef)>;

/// The named files and the sources in the named folders, sorted, each once, less the excluded ones.
/// A Python file in a folder is one only if it may hold a kernel, unless this `takesAllPython`.
llvm::Expected<std::vector<SourceFile>> discoverSources(const std::string& root,
                                                        const std::vector<std::string>& paths,
                                                        ConfigurationOf configurationOf,
                                                        bool takesAllPython = false);

bool isPythonFile(llvm::StringRef path);

/// Whether the probe wrote this copy of a faulty kernel, into a bundle or as a standalone test.
bool isProbeCopy(const std::string& path);

/// Whether any word of the path says so, as in `gemm_test.cu`.
bool isTestOrExample(llvm::StringRef relativePath);
/// Whether the whole name of a folder does.
bool isInTestOrExampleFolder(llvm::StringRef relativePath);

/// The file's text, or why it is refused: unreadable, too large, UTF-16 or binary.
llvm::Expected<std::string> readSource(const std::string& path);

}  // namespace widthlint
