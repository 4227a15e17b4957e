#include "driver/editor/Relay.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "driver/editor/Child.h"
#include "driver/editor/Passes.h"
#include "driver/report/ExitStatus.h"

namespace widthlint {

void relay(const std::string& program, const std::vector<std::string>& clangdArguments,
           const std::optional<std::string>& buildFolder) {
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
  Session session(editor, {buildFolder, "clangd.applyFix"});
  const std::jthread listener([&] {
    while (const std::optional<std::string> body = editor.receive()) {
      session.onEditorMessage(*body);
      clangd->channel().send(*body);
    }
    clangd->hangUp();
  });
  startPasses(session, {program, std::string(kWorkerPart)});
  while (const std::optional<std::string> body = clangd->channel().receive())
    session.onServerMessage(*body);

  // The other threads are blocked, and have nothing to save. The workers end with this process.
  const int status = clangd->wait();
  std::_Exit(WIFEXITED(status) ? WEXITSTATUS(status) : kExitTrouble);
}

}  // namespace widthlint
