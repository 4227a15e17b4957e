#pragma once

#include "checks/config/FileKinds.h"

namespace widthlint {

enum class Language { C, Cxx, Cuda, Hip, OpenCl, Metal };

inline bool isCxxDialect(Language language) {
  return language != Language::C && language != Language::OpenCl;
}

/// Goes by the extension, and by the text where that leaves a choice: a `.h` with kernels is CUDA.
Language detectLanguage(llvm::StringRef path, llvm::StringRef source);

}  // namespace widthlint
