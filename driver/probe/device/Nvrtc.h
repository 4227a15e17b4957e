#pragma once

#include <optional>
#include <vector>

#include "driver/probe/device/SharedLibrary.h"
#include "llvm/Support/Error.h"

namespace widthlint::probing {

struct CudaSource {
  std::string text;
  /// A C++ name, with template arguments, whose symbol is wanted.
  std::optional<std::string> kernel;

  friend auto operator<=>(const CudaSource&, const CudaSource&) = default;
};

struct Compiled {
  std::optional<std::string> binary;  ///< None if the source has errors.
  std::string symbol;
  std::string log;
  std::vector<std::string> leftOut;  ///< The places of statements that were pruned.

  /// The log's first error.
  std::string firstError() const;
};

/// What NVRTC has to compile for.
struct Device {
  int architecture = 0;  ///< 90 for sm_90.
  /// The major version of CUDA that its driver supports. Nothing, if no code will be loaded here.
  std::optional<int> cudaMajor;
};

struct Target {
  int architecture = 0;
  bool isPtx = false;  ///< For an older architecture; the driver compiles it for the device.
};

/// Nothing, if the device is older than all the architectures that a compiler supports.
std::optional<Target> chooseTarget(std::span<const int> supported, int architecture);

/// NVIDIA's run-time compiler. It needs no GPU, and may be used from several threads.
class Nvrtc {
 public:
  /// The first copy that can compile for the device. Looks under CUDA_HOME and CUDA_PATH, beside
  /// nvcc, in /usr/local/cuda, on the library path, and among the packages of python3.
  static llvm::Expected<Nvrtc> load(const Device& device);

  /// "NVRTC 13.0", or "NVRTC 12.4, PTX for compute_90".
  std::string version() const;
  Compiled compile(const CudaSource& source) const;

 private:
  explicit Nvrtc(SharedLibrary library) : library_(library) {}

  /// Returns why it cannot serve the device, or nothing.
  std::optional<std::string> aimAt(const Device& device);
  void findHeaders();
  std::string fetch(void* program, const char* sizeFunction, const char* function) const;

  SharedLibrary library_;
  std::string name_;
  Target target_;
  std::vector<std::string> options_;
};

}  // namespace widthlint::probing
