#pragma once

#include "driver/parse/Flags.h"

namespace widthlint {

/// The third-party headers on this machine. They are found by looking, never by running anything.
struct Installation {
  std::string resourceDir;                    ///< Clang's own headers are in its `include`.
  std::optional<std::string> toolkitInclude;  ///< The CUDA toolkit's headers.
  std::vector<std::string> torchDirs;         ///< Empty without PyTorch.
  std::vector<std::string> systemDirs;        ///< Those of a C++ compiler, in order.

  static Installation find(llvm::StringRef projectRoot);
  /// Without the toolkit and PyTorch.
  static Installation ofCompiler();

  /// Takes over the toolkit and PyTorch folders that `flags` name, so that they count as
  /// third-party however they were named.
  void adopt(Flags& flags, llvm::StringRef projectRoot);

  /// As `CUDART_VERSION` gives it. None without a toolkit.
  std::optional<unsigned> toolkitVersion() const;

  /// Lets a confined process read these headers.
  void trust() const;

  /// Every include folder, in search order.
  std::vector<std::string> includeDirs(Language language) const;
  /// Those of them that hold the C++ library.
  std::vector<std::string> cxxLibraryDirs(Language language) const;
};

}  // namespace widthlint
