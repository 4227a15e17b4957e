#pragma once

#include "driver/gate/Comparison.h"
#include "llvm/Support/CommandLine.h"

namespace widthlint {

/// The options that limit a report to what is new.
class GateOptions {
 public:
  explicit GateOptions(llvm::cl::SubCommand& command);

  /// Reads the baseline, so that a mistake can be told before a long analysis.
  llvm::Expected<std::vector<KnownFinding>> load(bool withDiff) const;

  bool writesBaseline() const { return writeBaseline_.getNumOccurrences() != 0; }
  bool usesBaseline() const { return writesBaseline() || baselineToRead(); }

  /// Takes this baseline if none was named.
  void assumeBaseline(const std::string& path) {
    if (!usesBaseline()) assumed_ = path;
  }

  /// Whether the finding makes the run fail.
  bool fails(const ReportedFinding& finding) const {
    return finding.level >= failLevel_ || finding.undoesWidening;
  }

  /// Writes a baseline if asked, and leaves out the findings that are not new.
  llvm::Error apply(Report& report, const std::optional<Comparison>& diff) const;

 private:
  std::optional<std::string> baselineToRead() const;

  llvm::cl::opt<std::string> baseline_;
  llvm::cl::opt<std::string> writeBaseline_;
  llvm::cl::opt<Level> failLevel_;
  std::optional<std::string> assumed_;
};

}  // namespace widthlint
