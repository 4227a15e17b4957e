#include "driver/report/SourceCache.h"

#include "checks/config/Lines.h"
#include "checks/config/UnsavedFiles.h"
#include "driver/report/Paths.h"
#include "llvm/Support/MemoryBuffer.h"

namespace widthlint {

std::optional<std::string_view> SourceCache::line(const std::string& path, unsigned number) {
  const auto [entry, isNew] = files_.try_emplace(path);
  std::vector<std::string>& lines = entry->second;
  const std::string full = absolutePath(path, root_);
  if (isNew && isSourceFile(full)) {
    if (const auto buffer = sourceFileSystem()->getBufferForFile(full))
      for (const std::string_view text : splitLines((*buffer)->getBuffer()))
        lines.emplace_back(text);
  }
  if (number == 0 || number > lines.size()) return std::nullopt;
  return lines[number - 1];
}

}  // namespace widthlint
