#include "driver/parse/Language.h"

#include "driver/parse/SourceTokens.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using Words = std::initializer_list<llvm::StringRef>;

bool mentions(llvm::StringRef text, Words words) {
  return llvm::any_of(words, [&](llvm::StringRef word) { return text.contains(word); });
}

bool usesOnlyHip(llvm::StringRef text) {
  return mentions(text, {"<hip/", "\"hip/", "hipLaunchKernelGGL", "hipThreadIdx_"}) &&
         !mentions(text, {"<cuda", "\"cuda", "cudaStream_t"});
}

bool hasGpuSyntax(llvm::StringRef text) {
  return mentions(text, {"__global__", "__device__", "__shared__", "__CUDACC__", "__CUDA_ARCH__",
                         "threadIdx", "blockIdx", ">>>("}) ||
         (text.contains("<< <") && text.contains(">> >"));
}

bool hasOpenClSyntax(llvm::StringRef text) {
  return mentions(text, {"__kernel ", "__global ", "get_global_id("}) &&
         !mentions(text, {"::", "template"});
}

bool hasMetalSyntax(llvm::StringRef text) {
  return mentions(text,
                  {"<metal_", "namespace metal", "METAL_FUNC", "[[kernel", "[[buffer(", "[[thread",
                   "[[function_constant(", "const device ", "device const ", "const constant ",
                   "constant const", "threadgroup_barrier(", ") thread {", " const thread {"}) &&
         !mentions(text, {"std::", "sycl::"});
}

/// Without comments, and without strings, which may hold a whole kernel. Any space is one blank.
std::string codeOf(const std::string& text) {
  std::string code;
  llvm::StringRef previous;
  for (const SourceToken& token : tokensOfC(text)) {
    if (previous.end() != token.text.begin()) code += ' ';
    if (!token.text.ends_with("\"") || previous == "include") code += token.text;
    previous = token.text;
  }
  return code;
}

}  // namespace

Language detectLanguage(llvm::StringRef path, llvm::StringRef source) {
  if (hasExtension(path, {".cl", ".clh"})) return Language::OpenCl;
  if (hasExtension(path, {".hip"})) return Language::Hip;
  if (hasExtension(path, {".metal"})) return Language::Metal;
  if (path.ends_with(".c")) return Language::C;  // To compilers, ".C" is C++.
  const std::string text = codeOf(source.str());
  // A copy or a mock of the runtime's own header would clash with the built-in one.
  if (hasExtension(path, {".h", ".hpp"}) &&
      mentions(text, {"struct dim3 {", "__device_builtin__ dim3"}))
    return Language::Cxx;
  if (usesOnlyHip(text)) return Language::Hip;
  if (hasExtension(path, {".cu", ".cuh"}) || hasGpuSyntax(text)) return Language::Cuda;
  if (hasExtension(path, {".h"}) && hasMetalSyntax(text)) return Language::Metal;
  if (hasExtension(path, {".h"}) && hasOpenClSyntax(text)) return Language::OpenCl;
  return Language::Cxx;
}

}  // namespace widthlint
