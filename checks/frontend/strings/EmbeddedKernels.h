#pragma once

// A kernel that is compiled at run time, such as the source of a `cupy.RawKernel`, is only a string
// to its host's parser, and would pass for clean. This finds such kernels. One whose text is all
// there can be parsed (Literals.h). The others, and Python that some other compiler turns into a
// kernel, are reported as not analyzed.

#include "checks/frontend/strings/Literals.h"
#include "checks/model/Coverage.h"

namespace widthlint::python {
class Module;
}

namespace widthlint::strings {

enum class Dialect { Cuda, OpenCl, Metal };

/// Tokens, with spaces between them, that a library puts at an offset of the user's text.
using Insertions = std::vector<std::pair<size_t, std::string>>;

struct KernelString {
  Dialect dialect = Dialect::Cuda;
  Literals literals;  ///< In the order of the file.
  Insertions insertions;
  std::vector<std::string> headers;  ///< That its compiler includes first.
  unsigned line = 1;
};

struct EmbeddedKernels {
  std::vector<KernelString> readable;
  std::vector<Gap> gaps;
  unsigned unreadKernels = 0;

  /// Counts the kernels as seen and not analyzed.
  void addUnread(const std::string& path, unsigned line, const std::string& what,
                 unsigned count = 1);
};

EmbeddedKernels findEmbeddedInC(const std::string& path, llvm::StringRef source);
EmbeddedKernels findEmbeddedInPython(const python::Module& module);

/// A search of the text, which rules out most Python files without parsing them.
bool mayEmbedKernels(llvm::StringRef source);

/// Whether the text is a compute shader, in GLSL, HLSL, Slang or WGSL.
bool isComputeShader(llvm::StringRef text);

}  // namespace widthlint::strings
