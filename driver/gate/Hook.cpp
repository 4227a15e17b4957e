#include "driver/gate/Hook.h"

#include "llvm/Support/Process.h"

namespace widthlint {

llvm::Expected<std::optional<Change>> changeOfHook(const Repository& repository,
                                                   const std::set<std::string>& listed) {
  using llvm::sys::Process;
  // Set before a push, and for `pre-commit run --from-ref`.
  if (const auto from = Process::GetEnv("PRE_COMMIT_FROM_REF"))
    return Change{*from, Change::End::Commit,
                  Process::GetEnv("PRE_COMMIT_TO_REF").value_or("HEAD")};
  // A push of a history that the remote has no part of.
  if (Process::GetEnv("PRE_COMMIT_REMOTE_NAME")) return std::nullopt;

  const Change commit{"HEAD", Change::End::Index};
  // Git sets this for the hooks of a commit, which may be empty.
  if (Process::GetEnv("GIT_INDEX_FILE")) return commit;
  auto staged = repository.stagedPaths();
  if (!staged) return staged.takeError();
  std::set<std::string> unstaged = listed;
  for (const std::string& path : *staged) unstaged.erase(repository.top() + "/" + path);
  if (staged->empty() || !unstaged.empty()) return std::nullopt;
  return commit;
}

}  // namespace widthlint
