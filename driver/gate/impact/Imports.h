#pragma once

// What a change can reach through the source of Python files: those that use, at any depth, a name
// whose definition differs between the two sides. Python files are analyzed whole.

#include "driver/gate/impact/Scans.h"

namespace widthlint {

struct ReachedModules {
  std::set<std::string> users;
  /// The files of the kernels and private functions whose callers have changed. Only their own
  /// analysis says what those callers vouch for.
  std::set<std::string> callees;
};

/// `files` are all the Python files of that side. `isAnalyzed` tells those that a full run judges.
ReachedModules reachedModules(Scans& scans, Side side, const std::vector<std::string>& files,
                              llvm::function_ref<bool(const std::string&)> isAnalyzed);

}  // namespace widthlint
