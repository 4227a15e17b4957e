#include "driver/probe/device/Isolation.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint::probing {
namespace {

namespace json = llvm::json;

/// Ends a task that hangs before it has set a limit of its own.
constexpr double kDefaultSeconds = 120;
/// `poll` takes milliseconds in an `int`.
constexpr double kLongestSeconds = 1e6;

/// A message is a line of JSON: a number of seconds, or a task's result.
void send(int pipe, const json::Value& message) {
  llvm::raw_fd_ostream(pipe, /*shouldClose=*/false) << message << '\n';
}

[[noreturn]] void serve(int pipe, size_t first, size_t count, IsolatedTask task) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit noCoreFile{0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // A kernel's printf must not get into the report.
  Watchdog watchdog(pipe);
  for (size_t index = first; index < count && !watchdog.retired(); ++index)
    send(pipe, task(index, watchdog));
  _exit(0);
}

/// Collects results until the child ends. Returns the time limit that it overran, if it did.
std::optional<double> collect(int pipe, std::vector<TaskResult>& results) {
  double seconds = kDefaultSeconds;
  std::string pending;
  for (;;) {
    pollfd waiting{pipe, POLLIN, 0};
    const auto milliseconds = static_cast<int>(std::min(seconds, kLongestSeconds) * 1000);
    if (llvm::sys::RetryAfterSignal(-1, poll, &waiting, 1, milliseconds) == 0) return seconds;
    char buffer[1 << 16];
    const ssize_t size = llvm::sys::RetryAfterSignal(-1, read, pipe, +buffer, sizeof buffer);
    if (size <= 0) return std::nullopt;
    pending.append(buffer, size);
    for (size_t end = pending.find('\n'); end != std::string::npos; end = pending.find('\n')) {
      json::Value message = llvm::cantFail(json::parse(pending.substr(0, end)));
      pending.erase(0, end + 1);
      seconds = message.getAsNumber().value_or(kDefaultSeconds);
      if (json::Object* result = message.getAsObject()) results.push_back({std::move(*result)});
    }
  }
}

/// Returns why the child ended early, or nothing.
std::optional<std::string> runChild(size_t count, IsolatedTask task,
                                    std::vector<TaskResult>& results) {
  int ends[2];
  if (pipe(ends) != 0) return "no pipe could be made: " + llvm::sys::StrError();
  const size_t first = results.size();
  const pid_t child = fork();
  if (child == 0) serve(ends[1], first, count, task);
  const std::string forkError = llvm::sys::StrError();
  close(ends[1]);
  const std::optional<double> overran = collect(ends[0], results);
  close(ends[0]);
  if (child < 0) return "no process could be started: " + forkError;
  if (overran) kill(child, SIGKILL);
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  if (overran) return llvm::formatv("it was stopped after {0:0.0} s", *overran).str();
  if (WIFSIGNALED(status)) return std::string("it crashed: ") + strsignal(WTERMSIG(status));
  if (WEXITSTATUS(status) != 0 || results.size() == first) return "its process ended early";
  return std::nullopt;
}

}  // namespace

void Watchdog::allow(double seconds) const { send(pipe_, seconds); }

std::vector<TaskResult> runIsolated(size_t count, IsolatedTask task) {
  std::vector<TaskResult> results;
  while (results.size() < count) {
    std::optional<std::string> failure = runChild(count, task, results);
    if (failure && results.size() < count) results.push_back({{}, std::move(failure)});
  }
  return results;
}

}  // namespace widthlint::probing
