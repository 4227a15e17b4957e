#include "driver/fix/Includers.h"

#include "driver/project/Discovery.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

std::vector<SourceFile> sourcesAt(const std::string& root, const std::string& path) {
  const Configuration everything;
  return llvm::expectedToOptional(
             discoverSources(root, {path},
                             [&](llvm::StringRef) -> llvm::Expected<const Configuration&> {
                               return everything;
                             }))
      .value_or(std::vector<SourceFile>());
}

}  // namespace

void Includers::scanProjectOf(const std::string& file) {
  const std::vector<SourceFile> own = sourcesAt(root_, file);
  if (own.empty() || !scanned_.insert(own.front().projectTop).second) return;
  for (const SourceFile& source : sourcesAt(root_, own.front().projectTop)) {
    const std::string text = llvm::expectedToOptional(readSource(source.path)).value_or("");
    for (llvm::StringRef line : llvm::split(text, '\n')) {
      if (!(line = line.ltrim()).consume_front("#") ||
          !(line = line.ltrim()).consume_front("include"))
        continue;
      line = line.ltrim().substr(1);
      const llvm::StringRef name = line.take_front(line.find_first_of("\">"));
      byIncludedName_[llvm::sys::path::filename(name).str()].push_back(source.path);
    }
  }
}

std::vector<std::string> Includers::of(const std::set<std::string>& files) {
  for (const std::string& file : files)
    if (!isPythonFile(file)) scanProjectOf(file);
  std::set<std::string> seen = files;
  std::vector<std::string> found(files.begin(), files.end());
  for (size_t next = 0; next < found.size(); ++next)
    for (const std::string& includer :
         byIncludedName_[llvm::sys::path::filename(found[next]).str()])
      if (seen.insert(includer).second) found.push_back(includer);
  return found;
}

}  // namespace widthlint
