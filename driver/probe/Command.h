#pragma once

#include "driver/probe/Options.h"
#include "driver/probe/kernel/Bundle.h"
#include "llvm/Support/CommandLine.h"

namespace widthlint::probing {

/// What `widthlint probe` and `widthlint-probe` share: the options, and everything but Clang's
/// part.
class ProbeCommand {
 public:
  explicit ProbeCommand(llvm::cl::SubCommand& command);

  /// Reads the report or bundle that was named, with the witnesses as `--set` changes them.
  llvm::Expected<Bundle> load() const;
  bool wantsKernels() const { return kernel_; }

  /// Probes, and writes the report to standard output, even if that failed. Returns whether a
  /// finding was confirmed.
  llvm::Expected<bool> run(Bundle& bundle) const;
  /// Writes the regression tests, if `--emit` asks for them. `run` does this too.
  llvm::Error emit(const Bundle& bundle) const;

 private:
  enum class Form { Text, Json };

  llvm::cl::opt<std::string> input_;
  llvm::cl::opt<DeviceChoice> device_;
  llvm::cl::opt<Form> format_;
  llvm::cl::opt<bool> kernel_;
  llvm::cl::opt<bool> cost_;
  llvm::cl::opt<std::string> emit_;
  llvm::cl::list<std::string> settings_;
  llvm::cl::opt<uint64_t> seed_;
  llvm::cl::opt<double> timeout_;
};

}  // namespace widthlint::probing
