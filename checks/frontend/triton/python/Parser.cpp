#include "checks/frontend/triton/python/Parser.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <span>

#include "checks/model/EmbeddedFile.h"
#include "llvm/Support/Errno.h"

namespace widthlint {

std::span<const EmbeddedFile> pythonScripts();

namespace python {
namespace {

std::string interpreter() {
  const char* chosen = std::getenv("WIDTHLINT_PYTHON");
  return chosen && *chosen ? chosen : "python3";
}

llvm::Error unusable(const std::string& why) {
  return llvm::createStringError("cannot parse Python with '" + interpreter() + "': " + why +
                                 "; set WIDTHLINT_PYTHON to Python 3.9 or later");
}

}  // namespace

llvm::Error Parser::start() {
  // A socket rather than pipes, so that writing to a dead child raises no signal.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return unusable(llvm::sys::StrError());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);

  // -I and -S keep the project's folder, PYTHONPATH and site hooks out of the process.
  std::vector<std::string> words = {
      interpreter(), "-I", "-S", "-B", "-Wignore", "-c", std::string(pythonScripts()[0].content)};
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const int error =
      posix_spawnp(&process_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    return unusable(llvm::sys::StrError(error));
  }
  socket_ = ends[0];
  return llvm::Error::success();
}

void Parser::stop() {
  if (socket_ < 0) return;
  close(socket_);
  socket_ = -1;
  kill(process_, SIGKILL);
  llvm::sys::RetryAfterSignal(-1, waitpid, process_, nullptr, 0);
}

bool Parser::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent =
        llvm::sys::RetryAfterSignal(-1, ::send, socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent <= 0) return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

std::optional<std::string> Parser::receive() const {
  const auto fill = [&](char* into, size_t size) {
    while (size > 0) {
      const ssize_t got = llvm::sys::RetryAfterSignal(-1, recv, socket_, into, size, 0);
      if (got <= 0) return false;
      into += got;
      size -= got;
    }
    return true;
  };
  size_t size = 0;
  char digit = 0;
  while (fill(&digit, 1) && digit >= '0' && digit <= '9') size = size * 10 + (digit - '0');
  if (digit != '\n') return std::nullopt;
  std::string reply(size, '\0');
  return fill(reply.data(), size) ? std::optional(std::move(reply)) : std::nullopt;
}

llvm::Expected<Node> Parser::parse(std::string_view source) {
  if (socket_ < 0)
    if (llvm::Error error = start()) return error;
  const bool sent = send(std::to_string(source.size()) + '\n') && send(source);
  const std::optional<std::string> reply = sent ? receive() : std::nullopt;
  if (reply && reply->starts_with('!')) return llvm::createStringError(reply->substr(1));
  std::optional<Node> tree = reply ? readTree(*reply) : std::nullopt;
  if (tree) return std::move(*tree);
  stop();
  return unusable("it gave no answer");
}

}  // namespace python
}  // namespace widthlint
