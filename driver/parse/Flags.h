#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/parse/Language.h"
#include "llvm/ADT/ArrayRef.h"

namespace widthlint {

/// The part of a compiler's command line that bears on what the source means. Nothing else is
/// kept, so no command can make the analysis run a program, load a plugin or write a file.
struct Flags {
  std::vector<std::string> macros;  ///< Each starts with -D or -U.
  std::vector<std::string> includeDirs;
  std::vector<std::string> systemDirs;
  std::vector<std::string> forcedIncludes;
  std::vector<std::string> responseFiles;  ///< Their arguments are among the others.
  std::string standard;
  std::optional<std::string> toolkit;
  std::optional<Language> language;
  unsigned architecture = 0;  ///< The highest __CUDA_ARCH__ that is compiled for, or 0.

  bool targetsWindows = false;

  /// Adds gcc, clang, nvcc or hipcc arguments, whose relative paths start from `folder`.
  void read(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder);

  /// Equal flags give equal text.
  std::string describe() const;
};

/// Splits a command as a POSIX shell does, and expands nothing.
std::vector<std::string> splitCommand(llvm::StringRef command);

}  // namespace widthlint
