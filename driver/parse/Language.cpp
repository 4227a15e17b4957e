#include "driver/parse/Language.h"

#include "checks/frontend/strings/Literals.h"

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

/// A host file may hold a whole kernel in a string.
bool hasMetalSyntax(llvm::StringRef text) {
  const auto hasWords = [](llvm::StringRef code) {
    return mentions(
        code, {"<metal_", "namespace metal", "METAL_FUNC", "[[kernel", "[[buffer(", "[[thread",
               "[[function_constant(", "const device ", "device const ", "const constant ",
               "constant const", "threadgroup_barrier(", ") thread {", " const thread {"});
  };
  if (!hasWords(text)) return false;
  std::string code = text.str();
  for (const strings::Literals& run : strings::literalsOfC(text))
    for (const strings::Literal& literal : run)
      std::fill_n(&code[literal.begin], literal.end - literal.begin, ' ');
  return hasWords(code) && !mentions(code, {"std::", "sycl::"});
}

}  // namespace

Language detectLanguage(llvm::StringRef path, llvm::StringRef text) {
  if (hasExtension(path, {".cl", ".clh"})) return Language::OpenCl;
  if (hasExtension(path, {".hip"})) return Language::Hip;
  if (hasExtension(path, {".metal"})) return Language::Metal;
  if (path.ends_with(".c")) return Language::C;  // To compilers, ".C" is C++.
  // A copy or a mock of the runtime's own header would clash with the built-in one.
  if (hasExtension(path, {".h", ".hpp"}) &&
      mentions(text, {"struct dim3 {", "struct dim3\n", "__device_builtin__ dim3"}))
    return Language::Cxx;
  if (usesOnlyHip(text)) return Language::Hip;
  if (hasExtension(path, {".cu", ".cuh"}) || hasGpuSyntax(text)) return Language::Cuda;
  if (hasExtension(path, {".h"}) && hasMetalSyntax(text)) return Language::Metal;
  if (hasExtension(path, {".h"}) && hasOpenClSyntax(text)) return Language::OpenCl;
  return Language::Cxx;
}

}  // namespace widthlint
