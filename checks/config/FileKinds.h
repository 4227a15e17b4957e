#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace widthlint {

/// In upper or lower case.
inline bool hasExtension(llvm::StringRef path, std::initializer_list<llvm::StringRef> extensions) {
  return llvm::is_contained(extensions, llvm::sys::path::extension(path).lower());
}

/// Whether the extension is that of a file meant to be included.
inline bool isHeaderFile(llvm::StringRef path) {
  return hasExtension(path, {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".ipp", ".tpp", ".clh"});
}

/// Whether the extension is that of a CUDA, HIP, OpenCL, Metal, C or C++ file that is compiled by
/// itself.
inline bool isUnitFile(llvm::StringRef path) {
  return hasExtension(path, {".cu", ".hip", ".cl", ".metal", ".c", ".cc", ".cpp", ".cxx"});
}

/// Whether the extension is CUDA's or HIP's own.
inline bool isCudaFile(llvm::StringRef path) { return hasExtension(path, {".cu", ".cuh", ".hip"}); }

/// No front end reads these. They are counted, so that a report does not pass them over.
inline bool isShaderFile(llvm::StringRef path) {
  return hasExtension(path, {".comp", ".glsl", ".hlsl", ".compute", ".slang", ".wgsl"});
}

/// Nor these, which may hold kernels in strings: Cython and Objective-C++.
inline bool isUnreadHostFile(llvm::StringRef path) {
  return hasExtension(path, {".pyx", ".pxi", ".mm"});
}

inline bool isCFamilyFile(llvm::StringRef path) {
  return isHeaderFile(path) || isUnitFile(path) || isShaderFile(path) || isUnreadHostFile(path);
}

}  // namespace widthlint
