#include "driver/fix/Affected.h"

#include <map>

#include "checks/config/Lines.h"
#include "driver/parse/Language.h"
#include "driver/project/Discovery.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using llvm::sys::path::filename;

/// Stands for the target of `#include MACRO`, which may be any header.
constexpr StringRef kAnyHeader = "*";

std::vector<std::string> includedPaths(StringRef text) {
  std::vector<std::string> paths;
  text.consume_front("\xEF\xBB\xBF");
  for (StringRef line : splitLines(text)) {
    line = line.ltrim();
    if (!line.consume_front("#")) continue;
    line = line.ltrim();
    if (!line.consume_front("include_next") && !line.consume_front("include")) continue;
    line = line.ltrim();
    if (!line.consume_front("\"") && !line.consume_front("<")) {
      if (line.starts_with("_") || (!line.empty() && llvm::isAlpha(line.front())))
        paths.push_back(kAnyHeader.str());
      continue;
    }
    const StringRef path = line.substr(0, line.find_first_of("\">"));
    const size_t dots = path.rfind("./");
    paths.push_back(path.substr(dots == StringRef::npos ? 0 : dots + 2).str());
  }
  return paths;
}

/// Any word of an import statement may name a module or a package.
std::vector<std::string> importedPaths(StringRef text) {
  std::vector<std::string> paths;
  bool continues = false;
  bool inList = false;
  for (StringRef line : splitLines(text)) {
    line = line.ltrim();
    if (!continues && !line.starts_with("import ") && !line.starts_with("from ")) continue;
    inList = (inList || line.contains('(')) && !line.contains(')');
    continues = inList || line.ends_with('\\');
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(line, words, " \t.,()\\");
    for (const StringRef word : words) {
      paths.push_back((word + ".py").str());
      paths.push_back((word + "/__init__.py").str());
    }
  }
  return paths;
}

bool isSourceName(const std::string& path) { return isCFamilyFile(path) || isPythonFile(path); }

/// Which files name which others.
class References {
 public:
  References(const std::string& top, const std::vector<std::string>& files) {
    for (const std::string& file : files)
      if (isSourceName(file)) scan(top, file);
    // Files such as "table.def" are sources only because something includes them.
    for (const std::string& file : files)
      if (!isSourceName(file) && byName_.contains(filename(file))) scan(top, file);
  }

  std::vector<std::string> usersOf(StringRef file) const {
    std::vector<std::string> users;
    for (const Reference& reference : byName_.lookup(filename(file)))
      if (file == reference.path || file.ends_with("/" + reference.path))
        users.push_back(reference.user);
    if (isHeaderFile(file))
      for (const Reference& reference : byName_.lookup(kAnyHeader)) users.push_back(reference.user);
    return users;
  }

  /// `files` and their users, at any depth.
  std::set<std::string> reachedFrom(std::set<std::string> files) const {
    std::vector<std::string> pending(files.begin(), files.end());
    while (!pending.empty()) {
      const std::string file = std::move(pending.back());
      pending.pop_back();
      for (const std::string& user : usersOf(file))
        if (files.insert(user).second) pending.push_back(user);
    }
    return files;
  }

 private:
  struct Reference {
    std::string user;
    std::string path;  ///< As written, without leading `../`.
  };

  void scan(const std::string& top, const std::string& file) {
    const auto text = llvm::expectedToOptional(readSource(top + "/" + file));
    if (!text) return;
    for (const std::string& path : isPythonFile(file) ? importedPaths(*text) : includedPaths(*text))
      byName_[filename(path)].push_back({file, path});
  }

  llvm::StringMap<std::vector<Reference>> byName_;
};

}  // namespace

std::set<std::string> affectedFiles(const std::string& top, const std::vector<std::string>& files,
                                    const std::set<std::string>& changed) {
  return References(top, files).reachedFrom(changed);
}

}  // namespace widthlint
