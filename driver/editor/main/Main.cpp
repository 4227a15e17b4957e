// The program that takes clangd's place in an editor. It holds clangd, the analysis worker and the
// relay between them, and its arguments say which of those it is to be; see driver/editor/Relay.h.

#include "driver/editor/Relay.h"
#include "driver/editor/Worker.h"
#include "llvm/Support/FileSystem.h"

// clangd's archives come without their headers.
namespace clang::clangd {
int clangdMain(int argc, char** argv);
}

namespace widthlint {
namespace {

using Words = std::vector<std::string>;

/// Options under which clangd does not speak plain LSP.
constexpr llvm::StringLiteral kStandaloneOptions[] = {
    "version", "help", "h", "help-hidden", "help-list", "check", "lit-test", "input-style"};

/// The value of an option as LLVM's parser takes it: one dash or two, with `=` or a space.
std::optional<std::string> valueOf(llvm::StringRef option, const Words& arguments) {
  for (auto [index, word] : llvm::enumerate(arguments)) {
    const auto [name, value] = llvm::StringRef(word).ltrim('-').split('=');
    if (!word.starts_with('-') || name != option) continue;
    return value.empty() && index + 1 < arguments.size() ? arguments[index + 1] : value.str();
  }
  return std::nullopt;
}

int runClangd(std::string program, Words arguments) {
  // clangd would look for Clang's own headers beside this program.
  if (!valueOf("resource-dir", arguments))
    arguments.emplace_back("--resource-dir=" WIDTHLINT_CLANGD_RESOURCES);
  std::vector<char*> words = {program.data()};
  for (std::string& word : arguments) words.push_back(word.data());
  const int count = static_cast<int>(words.size());
  words.push_back(nullptr);
  return clang::clangd::clangdMain(count, words.data());
}

int run(const char* name, const Words& arguments) {
  const auto isPart = [&](std::string_view part) {
    return !arguments.empty() && arguments.front() == part;
  };
  if (isPart(kWorkerPart)) return runWorker();
  if (isPart(kClangdPart)) return runClangd(name, {arguments.begin() + 1, arguments.end()});
  for (const llvm::StringRef option : kStandaloneOptions) {
    if (valueOf(option, arguments)) return runClangd(name, arguments);
  }
  // If the folder does not exist, the usual search applies, as in clangd.
  std::optional<std::string> buildFolder;
  llvm::SmallString<256> real;
  if (const auto named = valueOf("compile-commands-dir", arguments);
      named && !llvm::sys::fs::real_path(*named, real))
    buildFolder = std::string(real);
  relay(llvm::sys::fs::getMainExecutable(name, reinterpret_cast<void*>(&runWorker)), arguments,
        buildFolder);
}

}  // namespace
}  // namespace widthlint

int main(int argc, char** argv) { return widthlint::run(argv[0], {argv + 1, argv + argc}); }
