#include "driver/fix/Affected.h"

#include <map>

#include "clang/Basic/TokenKinds.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "driver/parse/Language.h"
#include "driver/parse/SourceTokens.h"
#include "driver/project/Discovery.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using llvm::sys::path::filename;

/// Stands for the target of `#include MACRO`, which may be any header.
constexpr StringRef kAnyHeader = "*";

/// In all branches of every `#if`.
std::vector<std::string> includedPaths(StringRef text) {
  namespace scan = clang::dependency_directives_scan;
  text.consume_front("\xEF\xBB\xBF");
  llvm::SmallVector<scan::Token> tokens;
  llvm::SmallVector<scan::Directive> directives;
  if (clang::scanSourceForDependencyDirectives(text, tokens, directives)) return {kAnyHeader.str()};
  constexpr size_t kOperand = 2;  // After `#` and the directive's name.
  std::vector<std::string> paths;
  for (const scan::Directive& directive : directives) {
    if (!llvm::is_contained({scan::pp_include, scan::pp_include_next, scan::pp_import},
                            directive.Kind) ||
        directive.Tokens.size() <= kOperand)
      continue;
    const scan::Token& operand = directive.Tokens[kOperand];
    const StringRef path = operand.is(clang::tok::raw_identifier)
                               ? kAnyHeader
                               : text.substr(operand.Offset, operand.Length).trim("\"<>");
    const size_t dots = path.rfind("./");
    paths.push_back(path.substr(dots == StringRef::npos ? 0 : dots + 2).str());
  }
  return paths;
}

/// Any name in an import statement may be that of a module or a package.
std::vector<std::string> importedPaths(StringRef text) {
  std::vector<std::string> paths;
  bool isInImport = false;
  for (const SourceToken& token : tokensOfPython(text)) {
    if (token.startsLine) isInImport = token.text == "import" || token.text == "from";
    if (isInImport && token.isName)
      llvm::append_values(paths, (token.text + ".py").str(), (token.text + "/__init__.py").str());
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
