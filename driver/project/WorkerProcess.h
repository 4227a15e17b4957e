#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace widthlint {

/// A forked copy of this process that answers task numbers with strings. It ends with this object,
/// or with this process, however that ends.
class WorkerProcess {
 public:
  static llvm::Expected<std::unique_ptr<WorkerProcess>> start(
      llvm::function_ref<std::string(size_t task)> work);
  WorkerProcess(pid_t pid, int socket, uint64_t inherited)
      : pid_(pid), socket_(socket), inherited_(inherited) {}
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  /// Becomes readable when `receive` has something to do.
  int socket() const { return socket_; }

  void send(size_t task) const;

  /// The answer, or nothing if more of it is to come. An error says how the process died.
  llvm::Expected<std::optional<std::string>> receive();

  /// Beyond those that it shared with this process when it started.
  uint64_t residentBytes() const;
  std::chrono::nanoseconds processorTime() const;

 private:
  int stop();

  pid_t pid_;
  int socket_;
  uint64_t inherited_;
  std::string received_;
};

}  // namespace widthlint
