#pragma once

#include <vector>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/JSON.h"

namespace widthlint::probing {

/// A task's line to the process that watches it.
class Watchdog {
 public:
  explicit Watchdog(int pipe) : pipe_(pipe) {}

  /// Restarts the clock: the task is killed unless it ends or calls again within `seconds`.
  void allow(double seconds) const;
  /// Gives the tasks after this one a fresh process, as a GPU fault requires.
  void retireProcess() { retired_ = true; }
  bool retired() const { return retired_; }

 private:
  int pipe_;
  bool retired_ = false;
};

struct TaskResult {
  llvm::json::Object value;
  std::optional<std::string> failure;  ///< How the task ended, if it gave no value.
};

using IsolatedTask = llvm::function_ref<llvm::json::Object(size_t index, Watchdog& watchdog)>;

/// Runs `count` tasks in order in a child process. One that crashes or overruns costs only itself:
/// the rest go on in a new child, from the state that the caller had.
std::vector<TaskResult> runIsolated(size_t count, IsolatedTask task);

}  // namespace widthlint::probing
