#include "driver/project/WorkerProcess.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

#include "llvm/Support/Errno.h"

namespace widthlint {
namespace {

using llvm::sys::RetryAfterSignal;

/// Parsing and analysis recurse as deep as the source nests.
constexpr rlim_t kStackBytes = rlim_t{96} << 20;

void sendAll(int socket, const void* data, size_t size) {
  const char* next = static_cast<const char*>(data);
  while (size > 0) {
    const ssize_t sent = RetryAfterSignal(-1, ::send, socket, next, size, MSG_NOSIGNAL);
    if (sent < 0) return;
    next += sent;
    size -= sent;
  }
}

void prepareChild(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // Nothing stray may reach the report.
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::min(kStackBytes, stack.rlim_max);
  setrlimit(RLIMIT_STACK, &stack);
}

[[noreturn]] void serve(int socket, llvm::function_ref<std::string(size_t)> work) {
  size_t task = 0;
  while (RetryAfterSignal(-1, recv, socket, &task, sizeof task, MSG_WAITALL) == sizeof task) {
    const std::string answer = work(task);
    const size_t size = answer.size();
    sendAll(socket, &size, sizeof size);
    sendAll(socket, answer.data(), size);
  }
  _exit(EXIT_SUCCESS);
}

/// Names a cap on memory, since a process that meets one only crashes or is killed.
std::string capOnMemory(bool wasKilled) {
  const auto under = [](uint64_t bytes, const char* source) {
    return " under a cap of " + std::to_string(bytes >> 20) + " MiB on memory (" + source + ")";
  };
  if (uint64_t bytes = 0; wasKilled)
    return std::ifstream("/sys/fs/cgroup/memory.max") >> bytes ? under(bytes, "its cgroup's") : "";
  for (const auto& [resource, source] :
       {std::pair(RLIMIT_AS, "ulimit -v"), std::pair(RLIMIT_DATA, "ulimit -d")})
    if (rlimit cap{}; getrlimit(resource, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY)
      return under(cap.rlim_cur, source);
  return "";
}

llvm::Error describeDeath(int status) {
  if (!WIFSIGNALED(status))
    return llvm::createStringError("the analysis stopped with exit status " +
                                   llvm::Twine(WEXITSTATUS(status)));
  if (WTERMSIG(status) == SIGKILL)
    return llvm::createStringError("the analysis was killed" + capOnMemory(true) +
                                   ", perhaps for lack of memory; try fewer --jobs");
  return llvm::createStringError(llvm::Twine("the analysis crashed (") +
                                 strsignal(WTERMSIG(status)) + ")" + capOnMemory(false));
}

uint64_t residentBytesOf(pid_t pid) {
  uint64_t totalPages = 0;
  uint64_t residentPages = 0;
  std::ifstream("/proc/" + std::to_string(pid) + "/statm") >> totalPages >> residentPages;
  return residentPages * sysconf(_SC_PAGESIZE);
}

llvm::Error cannotStart(int code) {
  return llvm::createStringError("cannot start a worker process: " + llvm::sys::StrError(code));
}

}  // namespace

llvm::Expected<std::unique_ptr<WorkerProcess>> WorkerProcess::start(
    llvm::function_ref<std::string(size_t)> work) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return cannotStart(errno);
  const pid_t parent = getpid();
  const uint64_t inherited = residentBytesOf(parent);
  const pid_t pid = fork();
  const int forkError = errno;
  if (pid == 0) {
    close(ends[0]);
    prepareChild(parent);
    serve(ends[1], work);
  }
  close(ends[1]);
  if (pid > 0) return std::make_unique<WorkerProcess>(pid, ends[0], inherited);
  close(ends[0]);
  return cannotStart(forkError);
}

WorkerProcess::~WorkerProcess() {
  if (pid_ > 0) stop();
  close(socket_);
}

int WorkerProcess::stop() {
  kill(pid_, SIGKILL);
  int status = 0;
  RetryAfterSignal(-1, waitpid, std::exchange(pid_, 0), &status, 0);
  return status;
}

void WorkerProcess::send(size_t task) const { sendAll(socket_, &task, sizeof task); }

llvm::Expected<std::optional<std::string>> WorkerProcess::receive() {
  char chunk[1 << 16];
  const ssize_t count = RetryAfterSignal(-1, read, socket_, &chunk[0], sizeof chunk);
  if (count <= 0) return describeDeath(stop());
  received_.append(chunk, count);
  size_t size = 0;
  if (received_.size() < sizeof size) return std::nullopt;
  std::memcpy(&size, received_.data(), sizeof size);
  if (received_.size() - sizeof size < size) return std::nullopt;
  return std::exchange(received_, {}).substr(sizeof size);
}

std::chrono::nanoseconds WorkerProcess::processorTime() const {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

uint64_t WorkerProcess::residentBytes() const {
  const uint64_t resident = residentBytesOf(pid_);
  return resident - std::min(resident, inherited_);
}

}  // namespace widthlint
