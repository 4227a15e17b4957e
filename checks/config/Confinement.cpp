#include "checks/config/Confinement.h"

#include <set>

#include "checks/config/SourceTree.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using Places = std::set<std::string, std::less<>>;

struct Trust {
  bool isConfined = false;
  Places checkouts;
  Places installed;
};

Trust& trust() {
  static Trust state;
  return state;
}

bool isAtOrUnder(StringRef path, StringRef place) {
  return path.consume_front(place.rtrim('/')) && (path.empty() || path.starts_with('/'));
}

bool isInAny(StringRef path, const Places& places) {
  return llvm::any_of(places, [&](StringRef place) { return isAtOrUnder(path, place); });
}

void add(StringRef path, Places& places) {
  if (const auto real = SourceTree::current().resolve(path)) places.insert(*real);
}

}  // namespace

void confineSources() { trust().isConfined = true; }
bool areSourcesConfined() { return trust().isConfined; }

void trustCheckout(StringRef folder) { add(folder, trust().checkouts); }
void trustInstalled(StringRef path) { add(path, trust().installed); }

bool isTrusted(StringRef path) {
  const auto& [isConfined, checkouts, installed] = trust();
  if (!isConfined) return true;
  const SourceTree& tree = SourceTree::current();
  const std::optional<std::string> real = tree.resolve(path);
  if (!real) return false;
  // A CI job keeps its access token in .git/config.
  const bool isOfGit =
      StringRef(*real).contains("/.git/") && !real->ends_with("/.git/info/exclude");
  if (isInAny(*real, checkouts)) return !isOfGit || installed.contains(*real);
  if (isInAny(*real, installed)) return true;
  // Package managers fill include folders with links. The way there must not pass through a
  // checkout, nor climb out again.
  if (!path.starts_with('/')) return false;
  for (StringRef folder = llvm::sys::path::parent_path(path); !folder.empty();
       folder = llvm::sys::path::parent_path(folder)) {
    const std::optional<std::string> passed = tree.resolve(folder);
    if ((passed && isInAny(*passed, checkouts)) || path.substr(folder.size()).contains("/../"))
      return false;
    if (passed && isInAny(*passed, installed)) return true;
  }
  return false;
}

}  // namespace widthlint
