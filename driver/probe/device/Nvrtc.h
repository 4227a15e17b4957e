#pragma once

#include <vector>

#include "driver/probe/device/SharedLibrary.h"
#include "llvm/Support/Error.h"

namespace widthlint::probing {

struct CudaSource {
  std::string text;
  std::string kernel;  ///< A C++ name, with template arguments, whose symbol is wanted; or empty.

  friend auto operator<=>(const CudaSource&, const CudaSource&) = default;
};

struct Compiled {
  std::string binary;  ///< Empty if the source has errors.
  std::string symbol;
  std::string log;
  std::vector<std::string> leftOut;  ///< The places of statements that were pruned.

  /// The log's first error.
  std::string firstError() const;
};

/// NVIDIA's run-time compiler. It needs no GPU, and may be used from several threads.
class Nvrtc {
 public:
  /// Looks under CUDA_HOME and CUDA_PATH, beside nvcc, in /usr/local/cuda and on the library path.
  static llvm::Expected<Nvrtc> load();

  /// "NVRTC 13.0".
  std::string version() const;
  /// `architecture` is 90 for sm_90.
  Compiled compile(const CudaSource& source, int architecture) const;

 private:
  explicit Nvrtc(SharedLibrary library);

  std::string fetch(void* program, const char* sizeFunction, const char* function) const;

  SharedLibrary library_;
  std::vector<std::string> includeOptions_;
};

}  // namespace widthlint::probing
