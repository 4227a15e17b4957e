#include "driver/editor/Relay.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "driver/editor/Session.h"
#include "driver/editor/Worker.h"
#include "driver/report/ExitStatus.h"
#include "llvm/Support/Errno.h"

namespace widthlint {
namespace {

constexpr int kFullPassNiceness = 10;

/// A copy of this program, spoken to over its standard input and output.
class Child {
 public:
  static llvm::Expected<std::unique_ptr<Child>> start(std::vector<std::string> words) {
    int down[2];
    int up[2];
    if (::pipe2(down, O_CLOEXEC) != 0 || ::pipe2(up, O_CLOEXEC) != 0)
      return llvm::errorCodeToError(llvm::errnoAsErrorCode());
    std::unique_ptr<Child> child(new Child(up[0], down[1]));
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, down[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, up[1], STDOUT_FILENO);
    const int error =
        posix_spawn(&child->process_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    ::close(down[0]);
    ::close(up[1]);
    if (error != 0) return llvm::errorCodeToError({error, std::generic_category()});
    return child;
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    hangUp();
    ::close(input_);
  }

  Channel& channel() { return channel_; }

  void hangUp() {
    if (output_ >= 0) ::close(std::exchange(output_, -1));
  }

  /// The status as `waitpid` gives it.
  int wait() const {
    int status = 0;
    llvm::sys::RetryAfterSignal(-1, ::waitpid, process_, &status, 0);
    return status;
  }

 private:
  Child(int input, int output) : input_(input), output_(output), channel_(input, output) {}

  int input_;
  int output_;
  Channel channel_;
  pid_t process_ = 0;
};

/// Starts the worker if there is none, and forgets it if it dies.
Presentation runJob(const Job& job, const std::string& program, std::unique_ptr<Child>& worker) {
  if (!worker) {
    if (llvm::Error error = Child::start({program, std::string(kWorkerPart)}).moveInto(worker))
      return presentFailure("cannot start " + program + ": " + llvm::toString(std::move(error)));
  }
  worker->channel().sendJson(job);
  if (const std::optional<std::string> body = worker->channel().receive()) {
    llvm::json::Object answer = parseMessage(*body);
    llvm::json::Array* diagnostics = answer.getArray("diagnostics");
    llvm::json::Array* actions = answer.getArray("actions");
    if (diagnostics && actions) return {std::move(*diagnostics), std::move(*actions)};
  }
  worker->hangUp();
  const int status = worker->wait();
  worker.reset();
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
    return presentFailure("it took more than " + std::to_string(kSecondsPerJob) + " seconds");
  return presentFailure("the analysis crashed; it runs again after the next edit");
}

}  // namespace

void relay(const std::string& program, const std::vector<std::string>& clangdArguments,
           const std::string& buildFolder) {
  std::signal(SIGPIPE, SIG_IGN);
  std::vector<std::string> words = {program, std::string(kClangdPart)};
  llvm::append_range(words, clangdArguments);
  std::unique_ptr<Child> clangd;
  if (llvm::Error error = Child::start(words).moveInto(clangd)) {
    llvm::errs() << "widthlint-clangd: error: cannot start " << program << ": "
                 << llvm::toString(std::move(error)) << '\n';
    std::_Exit(kExitTrouble);
  }

  Channel editor(STDIN_FILENO, STDOUT_FILENO);
  Session session(editor, buildFolder);
  const std::jthread listener([&] {
    while (const std::optional<std::string> body = editor.receive()) {
      session.onEditorMessage(*body);
      clangd->channel().send(*body);
    }
    clangd->hangUp();
  });
  const auto analyze = [&](Scope scope) {
    // On Linux this applies to the calling thread alone, and to the worker that it starts.
    if (scope == Scope::Whole) std::ignore = ::nice(kFullPassNiceness);
    std::unique_ptr<Child> worker;
    while (true) {
      const Job job = session.takeJob(scope);
      session.finishJob(job, runJob(job, program, worker));
    }
  };
  const std::jthread quickPasses(analyze, Scope::Edited);
  const std::jthread fullPasses(analyze, Scope::Whole);
  while (const std::optional<std::string> body = clangd->channel().receive())
    session.onClangdMessage(*body);

  // The other threads are blocked, and have nothing to save. The workers end with their pipes.
  const int status = clangd->wait();
  std::_Exit(WIFEXITED(status) ? WEXITSTATUS(status) : kExitTrouble);
}

}  // namespace widthlint
