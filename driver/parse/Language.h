#pragma once

#include "llvm/ADT/StringRef.h"

namespace widthlint {

enum class Language { C, Cxx, Cuda, Hip, OpenCl };

inline bool isCxxDialect(Language language) {
  return language != Language::C && language != Language::OpenCl;
}

/// Whether the extension is that of a CUDA, HIP, OpenCL, C or C++ source file or header.
bool isCFamilyFile(llvm::StringRef path);

/// Whether the extension is that of a file meant to be included.
bool isHeaderFile(llvm::StringRef path);

/// Goes by the extension, and by the text where that leaves a choice: a `.h` with kernels is CUDA.
Language detectLanguage(llvm::StringRef path, llvm::StringRef text);

}  // namespace widthlint
