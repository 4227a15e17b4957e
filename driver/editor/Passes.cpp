#include "driver/editor/Passes.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "driver/editor/Child.h"
#include "driver/editor/Worker.h"

namespace widthlint {
namespace {

/// The default of `nice`. It lets quick passes and the editor go first.
constexpr int kFullPassNiceness = 10;

/// Starts the worker if there is none, and forgets it if it dies.
Presentation runJob(const Job& job, const std::vector<std::string>& command,
                    std::unique_ptr<Child>& worker) {
  if (!worker) {
    if (llvm::Error error = Child::start(command).moveInto(worker))
      return presentFailure("cannot start " + command.front() + ": " +
                            llvm::toString(std::move(error)));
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

void startPasses(Session& session, const std::vector<std::string>& worker) {
  for (const Scope scope : {Scope::Edited, Scope::Whole})
    std::thread([&session, worker, scope] {
      // On Linux this applies to the calling thread alone, and to the worker that it starts.
      if (scope == Scope::Whole) std::ignore = ::nice(kFullPassNiceness);
      std::unique_ptr<Child> process;
      while (true) {
        const Job job = session.takeJob(scope);
        session.finishJob(job, runJob(job, worker, process));
      }
    }).detach();
}

}  // namespace widthlint
