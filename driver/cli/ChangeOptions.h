#pragma once

#include "driver/cli/ReportOptions.h"
#include "driver/gate/Diff.h"

namespace widthlint {

/// The options by which a hook, a CI job or a lint runner says what it wants judged.
class ChangeOptions {
 public:
  explicit ChangeOptions(llvm::cl::SubCommand& command);

  bool isHook() const { return preCommit_; }

  /// The change to judge, if it is one. If it is a list of files, `project` selects them, and the
  /// rest of the project stays their context, as it was for the baseline.
  llvm::Expected<std::optional<DiffOptions>> apply(ProjectOptions& project,
                                                   ReportOptions& report) const;

 private:
  llvm::cl::opt<std::string> diff_;
  llvm::cl::opt<bool> preCommit_;
  llvm::cl::opt<std::string> filesFrom_;
};

}  // namespace widthlint
