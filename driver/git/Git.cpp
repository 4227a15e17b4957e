#include "driver/git/Git.h"

#include <array>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

namespace widthlint {
namespace {

/// A temporary file that stands for one of a child process's standard streams.
struct Stream {
  llvm::SmallString<128> path;
  llvm::FileRemover remover;

  std::error_code create(llvm::StringRef content) {
    int descriptor = -1;
    if (auto error = llvm::sys::fs::createTemporaryFile("widthlint", "git", descriptor, path))
      return error;
    remover.setFile(path);
    llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
    out << content;
    out.close();
    const std::error_code error = out.error();
    out.clear_error();
    return error;
  }

  llvm::Expected<std::string> read() const {
    const auto buffer = llvm::MemoryBuffer::getFile(path);
    if (!buffer) return llvm::createFileError(path, buffer.getError());
    return (*buffer)->getBuffer().str();
  }
};

}  // namespace

llvm::Expected<std::string> Git::run(llvm::ArrayRef<llvm::StringRef> arguments,
                                     llvm::StringRef input) const {
  const auto program = llvm::sys::findProgramByName("git");
  if (!program) return llvm::createStringError("git is not on PATH");
  Stream in;
  Stream out;
  Stream errors;
  for (const std::error_code error : {in.create(input), out.create(""), errors.create("")})
    if (error) return llvm::createStringError("cannot write a temporary file: " + error.message());

  // A file-system monitor is a program that the repository's own configuration names.
  std::vector<llvm::StringRef> command{"git",  "--no-optional-locks", "-c", "core.fsmonitor=", "-C",
                                       folder_};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const std::array<std::optional<llvm::StringRef>, 3> streams{in.path, out.path, errors.path};
  std::string failure;
  if (llvm::sys::ExecuteAndWait(*program, command, std::nullopt, streams, 0, 0, &failure) == 0)
    return out.read();
  auto message = errors.read();
  if (!message) return message.takeError();
  return llvm::createStringError("git failed: " + llvm::StringRef(*message).trim() + failure);
}

std::optional<std::string> Git::ask(llvm::ArrayRef<llvm::StringRef> arguments) const {
  const auto output = llvm::expectedToOptional(run(arguments));
  if (!output) return std::nullopt;
  return output->substr(0, output->find('\n'));
}

llvm::Expected<std::vector<std::string>> Git::list(
    llvm::ArrayRef<llvm::StringRef> arguments) const {
  auto output = run(arguments);
  if (!output) return output.takeError();
  std::vector<std::string> fields;
  for (const llvm::StringRef field : llvm::split(*output, '\0'))
    if (!field.empty()) fields.push_back(field.str());
  return fields;
}

}  // namespace widthlint
