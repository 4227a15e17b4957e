#include "driver/fix/Draft.h"

#include "checks/config/TextFile.h"
#include "llvm/Support/FileSystem.h"

namespace widthlint {
namespace {

namespace fs = llvm::sys::fs;

/// Any file that can be analyzed, with room for its edits.
constexpr uint64_t kMostMebibytes = 2 * kMostSourceMebibytes;

/// A file's new content, written beside it.
struct Replacement {
  fs::TempFile file;
  /// A new file would lose the old one's hard links or its owner, so it is written over.
  bool isInPlace = false;
};

std::error_code writeAll(int descriptor, const std::string& text) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false);
  out << text;
  out.flush();
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

llvm::Expected<Replacement> prepare(const std::string& path, const std::string& before,
                                    const std::string& after) {
  llvm::Expected<std::string> current = readFile(path, kMostMebibytes);
  if (!current) return current.takeError();
  if (*current != before) return llvm::createStringError("it changed during the analysis");
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status)) return llvm::errorCodeToError(error);
  llvm::Expected<fs::TempFile> file = fs::TempFile::create(path + ".%%%%%%%%");
  if (!file) return file.takeError();
  const bool isInPlace = status.getLinkCount() > 1 ||
                         fs::changeFileOwnership(file->FD, status.getUser(), status.getGroup());
  std::error_code error = writeAll(file->FD, after);
  if (!error) error = fs::setPermissions(file->FD, status.permissions());
  if (!error && isInPlace) error = fs::access(path, fs::AccessMode::Write);
  if (error) return llvm::joinErrors(llvm::errorCodeToError(error), file->discard());
  return Replacement{std::move(*file), isInPlace};
}

llvm::Error commit(Replacement& replacement, const std::string& path, const std::string& text) {
  if (!replacement.isInPlace) return replacement.file.keep(path);
  int descriptor = -1;
  std::error_code error = fs::openFileForWrite(path, descriptor, fs::CD_OpenExisting);
  if (error) return llvm::joinErrors(llvm::errorCodeToError(error), replacement.file.discard());
  error = writeAll(descriptor, text);
  if (!error) error = fs::resize_file(descriptor, text.size());
  if (const std::error_code closing = fs::closeFile(descriptor); !error) error = closing;
  if (!error) return replacement.file.discard();
  const std::string copy = replacement.file.TmpName;
  return llvm::joinErrors(
      llvm::createStringError(error.message() + "; its whole text is in " + copy),
      replacement.file.keep());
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
  std::map<std::string, Replacement> prepared;
  const auto discardAll = [&] {
    for (auto& [path, replacement] : prepared) llvm::consumeError(replacement.file.discard());
  };
  for (const auto& [path, text] : changes()) {
    llvm::Expected<Replacement> file = prepare(path, original(path), text);
    if (!file) {
      discardAll();
      return inFile("nothing was fixed: cannot replace " + path, file.takeError());
    }
    prepared.emplace(path, std::move(*file));
  }
  while (!prepared.empty()) {
    auto entry = prepared.extract(prepared.begin());
    if (llvm::Error error = commit(entry.mapped(), entry.key(), text(entry.key()))) {
      discardAll();
      return inFile("only some files were fixed: cannot replace " + entry.key(), std::move(error));
    }
  }
  return llvm::Error::success();
}

}  // namespace widthlint
