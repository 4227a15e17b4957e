#pragma once

#include "driver/fix/FixProject.h"
#include "llvm/Support/CommandLine.h"

namespace widthlint {

/// The options of `check` that repair what it finds.
class FixFlags {
 public:
  explicit FixFlags(llvm::cl::SubCommand& command);

  bool wantsFixes() const { return fix_ || printPatch_ || unsafe_ || guard_; }
  bool printsPatch() const { return printPatch_; }

  /// Repairs the files and gives the report of what remains. With --print-patch it prints the
  /// repairs instead, and gives the report of the files as they are.
  llvm::Expected<Report> run(const ProjectOptions& project, FindingFilter filter) const;

 private:
  llvm::cl::opt<bool> fix_;
  llvm::cl::opt<bool> unsafe_;
  llvm::cl::opt<bool> guard_;
  llvm::cl::opt<bool> printPatch_;
};

}  // namespace widthlint
