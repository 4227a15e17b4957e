#include "driver/fix/Draft.h"

#include "checks/config/TextFile.h"
#include "llvm/Support/FileSystem.h"

namespace widthlint {
namespace {

namespace fs = llvm::sys::fs;

constexpr uint64_t kMostMebibytes = 64;

/// Writes the new content beside the file.
llvm::Expected<fs::TempFile> prepare(const std::string& path, const std::string& before,
                                     const std::string& after) {
  llvm::Expected<std::string> current = readFile(path, kMostMebibytes);
  if (!current) return current.takeError();
  if (*current != before) return llvm::createStringError("it changed during the analysis");
  const llvm::ErrorOr<fs::perms> permissions = fs::getPermissions(path);
  if (!permissions) return llvm::errorCodeToError(permissions.getError());
  llvm::Expected<fs::TempFile> file = fs::TempFile::create(path + ".%%%%%%%%");
  if (!file) return file;
  llvm::raw_fd_ostream out(file->FD, /*shouldClose=*/false);
  out << after;
  out.flush();
  const std::error_code error =
      out.has_error() ? out.error() : fs::setPermissions(file->FD, *permissions);
  out.clear_error();
  if (error) return llvm::joinErrors(llvm::errorCodeToError(error), file->discard());
  return file;
}

}  // namespace

bool collide(const Edit& a, const Edit& b) {
  return a != b && a.file == b.file &&
         (a.offset == b.offset ||
          (a.offset < b.offset + b.length && b.offset < a.offset + a.length));
}

bool Draft::open(const std::string& path) {
  if (originals_->contains(path)) return true;
  std::optional<std::string> text = llvm::expectedToOptional(readFile(path, kMostMebibytes));
  if (text) originals_->emplace(path, std::move(*text));
  return text.has_value();
}

const std::string& Draft::text(const std::string& path) const {
  const auto edited = texts_.find(path);
  return edited != texts_.end() ? edited->second : original(path);
}

Draft Draft::with(std::vector<Edit> edits) const {
  std::ranges::sort(edits, std::greater{});
  edits.erase(llvm::unique(edits), edits.end());
  Draft next = *this;
  for (const Edit& edit : edits)
    next.texts_.try_emplace(edit.file, text(edit.file))
        .first->second.replace(edit.offset, edit.length, edit.replacement);
  return next;
}

Texts Draft::changes() const {
  Texts changed = texts_;
  std::erase_if(changed, [&](const auto& file) { return file.second == original(file.first); });
  return changed;
}

llvm::Error Draft::save() const {
  std::map<std::string, fs::TempFile> prepared;
  const auto discardAll = [&] {
    for (auto& [path, file] : prepared) llvm::consumeError(file.discard());
  };
  for (const auto& [path, text] : changes()) {
    llvm::Expected<fs::TempFile> file = prepare(path, original(path), text);
    if (!file) {
      discardAll();
      return inFile("nothing was fixed: cannot replace " + path, file.takeError());
    }
    prepared.emplace(path, std::move(*file));
  }
  while (!prepared.empty()) {
    auto entry = prepared.extract(prepared.begin());
    if (llvm::Error error = entry.mapped().keep(entry.key())) {
      discardAll();
      return inFile("only some files were fixed: cannot replace " + entry.key(), std::move(error));
    }
  }
  return llvm::Error::success();
}

}  // namespace widthlint
