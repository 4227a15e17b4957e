#include "driver/parse/PathNames.h"

#include "llvm/Support/Path.h"

namespace widthlint {

namespace paths = llvm::sys::path;

unsigned sharedSteps(llvm::StringRef first, llvm::StringRef second) {
  unsigned steps = 0;
  for (auto a = paths::begin(first), b = paths::begin(second);
       a != paths::end(first) && b != paths::end(second) && *a == *b; ++a, ++b)
    ++steps;
  return steps;
}

}  // namespace widthlint
