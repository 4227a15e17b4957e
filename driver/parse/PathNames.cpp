#include "driver/parse/PathNames.h"

#include <algorithm>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

namespace widthlint {

namespace paths = llvm::sys::path;

std::string joinPath(llvm::StringRef folder, llvm::StringRef path) {
  llvm::SmallString<256> joined(paths::is_absolute(path) ? "" : folder);
  paths::append(joined, path);
  paths::remove_dots(joined, /*remove_dot_dot=*/true);
  return joined.str().str();
}

bool isWithin(llvm::StringRef path, llvm::StringRef folder) {
  return path.consume_front(folder.rtrim('/')) && (path.empty() || path.front() == '/');
}

unsigned sharedSteps(llvm::StringRef first, llvm::StringRef second) {
  unsigned steps = 0;
  for (auto a = paths::begin(first), b = paths::begin(second);
       a != paths::end(first) && b != paths::end(second) && *a == *b; ++a, ++b)
    ++steps;
  return steps;
}

}  // namespace widthlint
