#include "driver/report/SourceCache.h"

#include "checks/config/Lines.h"
#include "checks/config/UnsavedFiles.h"
#include "checks/model/Wording.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"

namespace widthlint {

const SourceCache::File& SourceCache::read(const std::string& path) {
  const auto [entry, isNew] = files_.try_emplace(path);
  File& file = entry->second;
  if (!isNew) return file;
  if (const std::string full = absolutePath(path, root_); isSourceFile(full))
    if (const auto buffer = sourceFileSystem()->getBufferForFile(full)) {
      file.bytes = (*buffer)->getBuffer();
      llvm::append_range(file.lines, splitLines(file.bytes));
    }
  return file;
}

std::optional<std::string_view> SourceCache::line(const std::string& path, unsigned number) {
  const std::vector<std::string_view>& lines = read(path).lines;
  if (number == 0 || number > lines.size()) return std::nullopt;
  return lines[number - 1];
}

std::optional<SourceCache::Edited> SourceCache::nearestEdited(const Site& site,
                                                              std::vector<Edit> edits) {
  // So that the edited line fits one line of a report.
  constexpr size_t kMostBytes = 100;
  constexpr size_t kBytesBeforeEdit = 30;
  const File& file = read(site.file);
  const auto startOf = [&](std::string_view line) -> size_t {
    return line.data() - file.bytes.data();
  };
  std::ranges::sort(edits);
  std::map<unsigned, std::vector<Edit>> byLine;
  for (Edit& edit : edits) {
    const auto next = std::ranges::upper_bound(file.lines, edit.offset, {}, startOf);
    if (edit.file != site.file || next == file.lines.begin() ||
        edit.replacement.find('\n') != std::string::npos)
      continue;
    edit.offset -= startOf(next[-1]);
    if (edit.offset + size_t{edit.length} <= next[-1].size())
      byLine[next - file.lines.begin()].push_back(std::move(edit));
  }
  const auto nearest = std::ranges::min_element(
      byLine, {}, [&](const auto& entry) { return std::abs(int64_t{entry.first} - site.line); });
  if (nearest == byLine.end()) return std::nullopt;
  const auto& [number, own] = *nearest;
  std::string text(file.lines[number - 1]);
  for (const Edit& edit : llvm::reverse(own))
    text.replace(std::min<size_t>(edit.offset, text.size()), edit.length, edit.replacement);
  if (text.size() > kMostBytes && own.front().offset > 2 * kBytesBeforeEdit)
    text = "..." + text.substr(text.find(' ', own.front().offset - kBytesBeforeEdit) + 1);
  return Edited{number, shortened(llvm::StringRef(text).trim(), kMostBytes), own.size()};
}

}  // namespace widthlint
