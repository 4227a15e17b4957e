#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace widthlint {

struct WorkerLimits {
  unsigned jobs = 1;
  unsigned secondsPerTask = 0;  ///< 0 for no limit.
  uint64_t residentBytes = 0;   ///< Per process; 0 for no limit.
};

/// Runs `work(0)` to `work(tasks - 1)` in forked processes, so that a crash, a hang or a memory
/// blow-up costs only its task. A process takes neighbouring tasks in turn and keeps its state
/// between them. `done` is called here, once per task and in any order, with what `work` returned
/// or with why it did not return. `meanwhile` is called once, when the first tasks have started.
/// The calling process must have a single thread.
void runInWorkers(size_t tasks, const WorkerLimits& limits,
                  llvm::function_ref<std::string(size_t task)> work,
                  llvm::function_ref<void(size_t task, llvm::Expected<std::string> result)> done,
                  llvm::function_ref<void()> meanwhile = nullptr);

}  // namespace widthlint
