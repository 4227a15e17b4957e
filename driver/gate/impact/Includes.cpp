#include "driver/gate/impact/Includes.h"

#include "checks/config/FileKinds.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/SetVector.h"

namespace widthlint {

std::vector<const Scan*> Includes::named(llvm::StringRef header) {
  const SourceTree::Use use(scans_.trees()[side_]);
  std::vector<std::string> paths =
      header == kAnyHeader ? project_.allFiles() : project_.filesNamed(nameOfHeader(header));
  if (header == kAnyHeader) std::erase_if(paths, std::not_fn(isHeaderFile));
  if (header.starts_with('/')) paths = {header.str()};
  std::vector<const Scan*> found;
  for (const std::string& path : paths)
    if (const Scan* scan = scans_.at(side_, path)) found.push_back(scan);
  return found;
}

std::vector<const Scan*> Includes::targetsOf(const Declaration& include, const Scan& file) {
  if (include.isQuoted && !include.source->starts_with('/')) {
    const std::string beside =
        llvm::sys::path::parent_path(file.path).str() + "/" + *include.source;
    if (const Scan* scan = scans_.at(side_, beside); scan && scan != &file) return {scan};
  }
  return named(*include.source);
}

const std::vector<const Scan*>& Includes::includedBy(const Scan& file) {
  const auto [entry, isNew] = edges_.try_emplace(&file);
  if (isNew)
    for (const Declaration& declaration : file.declarations)
      if (declaration.source) llvm::append_range(entry->second, targetsOf(declaration, file));
  return entry->second;
}

std::vector<const Scan*> Includes::visibleFrom(const Scan& file,
                                               llvm::ArrayRef<std::string> forced) {
  llvm::SetVector<const Scan*> seen;
  seen.insert(&file);
  for (const std::string& header : forced) seen.insert_range(named(header));
  for (size_t next = 0; next < seen.size(); ++next) seen.insert_range(includedBy(*seen[next]));
  std::vector<const Scan*> all(seen.begin(), seen.end());
  std::ranges::sort(all);
  return all;
}

}  // namespace widthlint
