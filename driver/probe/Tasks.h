#pragma once

#include "driver/probe/Options.h"
#include "driver/probe/chain/Replay.h"
#include "driver/probe/kernel/Bundle.h"
#include "llvm/Support/JSON.h"

namespace widthlint::probing {

/// A finding that can be run.
struct Subject {
  Replay replay;
  Inputs witness;
  const KernelPlan* plan = nullptr;

  /// Nothing, unless the finding has a chain and a witness.
  static std::optional<Subject> of(const Report& report, std::span<const KernelPlan> kernels,
                                   size_t finding);
};

enum class TaskKind { Chain, Kernel, RepairedKernel, ChainCost, KernelCost };

struct Task {
  TaskKind kind;
  const Subject* subject;
};

struct TaskResults {
  std::vector<llvm::json::Object> results;  ///< One for each task.
  std::optional<std::string> noGpuBecause;  ///< None if they ran on a GPU.
};

/// Runs each task in isolation from the others' faults. Fails only if the GPU that `options`
/// demands is not there.
llvm::Expected<TaskResults> runTasks(std::span<const Task> tasks, const ProbeOptions& options);

}  // namespace widthlint::probing
