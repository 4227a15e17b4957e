#include "driver/project/Trust.h"

#include "checks/config/Configuration.h"
#include "checks/config/Confinement.h"
#include "checks/config/UnsavedFiles.h"
#include "driver/project/Checkout.h"
#include "driver/report/Paths.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::sys::path::parent_path;

/// The top of the checkout that tracks the first link on the way along the path.
std::optional<std::string> checkoutOfTrackedLink(const std::string& path) {
  Checkouts checkouts;
  std::optional<std::string> top;
  for (llvm::StringRef rest = path; rest.size() > 1; rest = parent_path(rest)) {
    const std::string step = withRealFolder(rest.str());
    if (!llvm::sys::fs::is_symlink_file(step)) continue;
    const std::string folder = parent_path(step).str();
    if (checkouts.tracks(folder, step)) top = checkouts.topOf(folder);
  }
  return top;
}

std::vector<std::string> placesIn(const Flags& flags) {
  std::vector<std::string> places;
  for (const auto* list :
       {&flags.includeDirs, &flags.systemDirs, &flags.forcedIncludes, &flags.responseFiles})
    for (const std::string& place : *list)
      if (place.starts_with('/')) places.push_back(place);
  return places;
}

/// Without git, the project is the working directory if that holds the path, and else its folder.
std::string trustProjectOf(const std::string& path, const std::string& root) {
  std::optional<std::string> top = checkoutOfTrackedLink(path);
  if (!top) {
    const std::string folder = realPath(isSourceFolder(path) ? path : parent_path(path).str());
    top = Checkouts().topOf(folder);
    if (!top) top = isInside(folder, root) ? root : folder;
    if (!isSourceFolder(path)) trustInstalled(path);
  }
  trustCheckout(*top);
  return *top;
}

}  // namespace

bool passesTrackedLink(const std::string& path) { return checkoutOfTrackedLink(path).has_value(); }

void trustNamed(const std::string& path) {
  if (!passesTrackedLink(path)) trustInstalled(path);
}

void confineTo(const ProjectOptions& options) {
  confineSources();
  const auto full = [&](const std::string& path) {
    return path.starts_with('/') ? path : options.root + "/" + path;
  };
  // Nothing can be read yet, so what a response file says is left out.
  Flags flags;
  flags.read(options.compilerFlags, options.root);

  std::set<std::string> tops;
  if (options.paths.empty()) tops.insert(trustProjectOf(options.root, options.root));
  for (const std::string& path : options.paths)
    tops.insert(trustProjectOf(full(path), options.root));
  for (const llvm::StringRef top : tops)
    for (llvm::StringRef above = parent_path(top); !above.empty(); above = parent_path(above))
      for (const char* extension : {"yaml", "yml"}) {
        llvm::SmallString<256> configuration{above, "/", kConfigurationName};
        llvm::sys::path::replace_extension(configuration, extension);
        trustNamed(std::string(configuration));
      }

  for (const std::string& place : placesIn(flags)) trustNamed(place);
  for (const std::string& folder : options.trusted) trustNamed(full(folder));
  if (options.configuration) trustNamed(full(*options.configuration));
  if (options.buildFolder) {
    trustNamed(full(*options.buildFolder));
    trustNamed(full(*options.buildFolder) + "/compile_commands.json");
  }
}

std::set<std::string> untrustedAmong(const Flags& flags, const std::string& projectTop) {
  std::set<std::string> places;
  for (const std::string& place : placesIn(flags))
    if (!isInside(place, projectTop) && !isTrusted(place)) places.insert(place);
  return places;
}

}  // namespace widthlint
