#include "driver/editor/Child.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "llvm/Support/Errno.h"

namespace widthlint {

llvm::Expected<std::unique_ptr<Child>> Child::start(std::vector<std::string> words) {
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

Child::~Child() {
  hangUp();
  ::close(input_);
}

void Child::hangUp() {
  if (output_ >= 0) ::close(std::exchange(output_, -1));
}

int Child::wait() const {
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, ::waitpid, process_, &status, 0);
  return status;
}

}  // namespace widthlint
