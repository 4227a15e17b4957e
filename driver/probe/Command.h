#pragma once

#include "driver/probe/Options.h"
#include "driver/probe/SetSizes.h"
#include "driver/probe/entry/Entries.h"
#include "llvm/Support/CommandLine.h"

namespace widthlint::probing {

/// What `widthlint probe` and `widthlint-probe` share: the options, and everything but Clang's
/// part.
class ProbeCommand {
 public:
  explicit ProbeCommand(llvm::cl::SubCommand& command);

  /// Reads the report or bundle that was named, as `--only` and `--set` change it.
  llvm::Expected<Bundle> load(Reanalysis reanalyze = nullptr) const;
  bool wantsKernels() const { return kernel_; }
  bool wantsEntries() const { return entry_; }

  /// Probes, and writes the report to standard output, even if that failed. Returns whether a
  /// bug was shown. `flags` are for the compiler of launchers.
  llvm::Expected<bool> run(Bundle& bundle, llvm::ArrayRef<std::string> flags) const;
  /// Runs nothing: writes the bundle and any tests, and lists what the bundle will run.
  llvm::Error prepare(Bundle& bundle, const std::string& folder,
                      llvm::ArrayRef<std::string> flags) const;

 private:
  enum class Form { Text, Json };

  llvm::Error checkOptions() const;
  EntryOptions entryOptions(llvm::ArrayRef<std::string> flags) const;
  llvm::Error emit(const Bundle& bundle, const EntryResults& entries) const;

  llvm::cl::opt<std::string> input_;
  llvm::cl::opt<DeviceChoice> device_;
  llvm::cl::opt<Form> format_;
  llvm::cl::opt<bool> kernel_;
  llvm::cl::opt<bool> entry_;
  llvm::cl::opt<std::string> call_;
  llvm::cl::opt<std::string> python_;
  llvm::cl::list<std::string> only_;
  llvm::cl::opt<bool> cost_;
  llvm::cl::opt<std::string> emit_;
  llvm::cl::list<std::string> settings_;
  llvm::cl::opt<uint64_t> seed_;
  llvm::cl::opt<double> timeout_;
};

}  // namespace widthlint::probing
