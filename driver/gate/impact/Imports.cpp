#include "driver/gate/impact/Imports.h"

#include "driver/project/Discovery.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using llvm::sys::path::parent_path;

/// "/top/a/b" for "/top/a/b.py" and "/top/a/b/__init__.py".
StringRef locationOf(StringRef path) {
  if (!path.consume_back("/__init__.py")) path.consume_back(".py");
  return path;
}

struct Import {
  std::string importer;
  const Declaration* declaration;
  std::string module;  ///< The end of its location, or all of that for a relative import.

  Import(const std::string& path, const Declaration& import)
      : importer(path), declaration(&import) {
    const StringRef source = *import.source;
    const StringRef name = source.ltrim('.');
    StringRef folder = name.size() == source.size() ? "" : StringRef(path);
    for (size_t dots = source.size() - name.size(); dots > 0; --dots) folder = parent_path(folder);
    std::string tail = name.empty() ? "" : "/" + name.str();
    std::ranges::replace(tail, '.', '/');
    module = folder.str() + tail;
  }

  /// Whether the importer can say `alias.name` or `alias.inner.name` for a name of that module.
  bool givesModule(StringRef location) const {
    const StringRef alias = declaration->defines.front();
    const bool givesPackage =
        declaration->uses.empty() && StringRef(module + "/").starts_with(("/" + alias + "/").str());
    const std::string given = givesPackage ? "/" + alias.str()
                              : declaration->uses.empty()
                                  ? module
                                  : module + "/" + declaration->uses.front().str();
    return location.ends_with(given) || location.contains(given + "/");
  }
};

class Closure {
 public:
  Closure(Scans& scans, Side side, const std::vector<std::string>& files)
      : scans_(scans), side_(side) {
    for (const std::string& path : files)
      if (const Scan* scan = scans.at(side, path))
        for (const Declaration& declaration : scan->declarations)
          if (declaration.source) imports_.emplace_back(path, declaration);
  }

  void add(const std::string& path, const Declaration& declaration) {
    if (!reached[path].insert(&declaration).second) return;
    for (const StringRef name : declaration.defines) addName(path, name);
    if (declaration.defines.empty() || declaration.defines.front() != "*") return;
    if (const Scan* scan = scans_.at(side_, path))
      for (const Declaration& other : scan->declarations) add(path, other);
  }

  void finish() {
    while (!open_.empty()) {
      const auto [path, name] = open_.pop_back_val();
      if (const Scan* scan = scans_.at(side_, path))
        for (const Declaration& user : scan->declarations)
          if (!user.source && std::ranges::binary_search(user.uses, name)) add(path, user);
      for (const auto& [import, isWhole] : importersOf(path))
        if (isWhole)
          addName(import->importer, name);
        else if (import->declaration->uses.front() == name)
          add(import->importer, *import->declaration);
    }
  }

  std::map<std::string, llvm::DenseSet<const Declaration*>> reached;

 private:
  /// With whether the import gives all of the module's names.
  using Importers = std::vector<std::pair<const Import*, bool>>;

  void addName(const std::string& path, StringRef name) {
    if (names_[path].insert(name).second) open_.emplace_back(path, name);
  }

  const Importers& importersOf(const std::string& path) {
    const auto [entry, isNew] = importers_.try_emplace(path);
    if (!isNew) return entry->second;
    const StringRef location = locationOf(path);
    for (const Import& import : imports_) {
      if (import.givesModule(location))
        entry->second.emplace_back(&import, true);
      else if (!import.declaration->uses.empty() && location.ends_with(import.module))
        entry->second.emplace_back(&import, import.declaration->uses.front() == "*");
    }
    return entry->second;
  }

  Scans& scans_;
  Side side_;
  std::vector<Import> imports_;
  std::map<std::string, Importers> importers_;
  std::map<std::string, llvm::DenseSet<StringRef>> names_;
  llvm::SmallVector<std::pair<std::string, StringRef>> open_;
};

/// Whether its visible callers may vouch for it.
bool isJudgedByCallers(const Declaration& declaration, StringRef name) {
  const auto has = [&](StringRef word) {
    return std::ranges::binary_search(declaration.uses, word);
  };
  return has("def") && (name.starts_with('_') || has("jit"));
}

std::set<StringRef> namesUsedBy(llvm::ArrayRef<const Declaration*> declarations) {
  std::set<StringRef> names;
  for (const Declaration* each : declarations) names.insert(each->uses.begin(), each->uses.end());
  return names;
}

}  // namespace

ReachedModules reachedModules(Scans& scans, Side side, const std::vector<std::string>& files,
                              llvm::function_ref<bool(const std::string&)> isAnalyzed) {
  Closure closure(scans, side, files);
  std::set<StringRef> called;
  std::set<std::string> changed = scans.changed();
  // Behind a link, a file changes with its target.
  for (const std::string& path : files)
    if (scans.at(side, path) != scans.at(opposite(side), path)) changed.insert(path);
  for (const std::string& path : changed) {
    if (!isPythonFile(path) || !scans.differs(path)) continue;
    BySide<std::vector<const Scan*>> versions;
    for (const Side own : kSides)
      if (const Scan* scan = scans.at(own, path)) versions[own] = {scan};
    const auto removed = declarationsNotIn(versions.before, versions.after);
    const auto added = declarationsNotIn(versions.after, versions.before);
    closure.reached[path];
    for (const Declaration* declaration : llvm::concat<const Declaration* const>(removed, added))
      closure.add(path, *declaration);
    std::ranges::set_symmetric_difference(namesUsedBy(removed), namesUsedBy(added),
                                          std::inserter(called, called.end()));
  }
  closure.finish();

  ReachedModules result;
  for (const auto& [path, declarations] : closure.reached) {
    result.users.insert(path);
    if (!isAnalyzed(path)) called.merge(namesUsedBy(llvm::to_vector(declarations)));
  }
  for (const std::string& path : files)
    if (const Scan* scan = isAnalyzed(path) ? scans.at(side, path) : nullptr)
      for (const Declaration& declaration : scan->declarations)
        for (const StringRef name : declaration.defines)
          if (called.contains(name) && isJudgedByCallers(declaration, name))
            result.callees.insert(path);
  return result;
}

}  // namespace widthlint
