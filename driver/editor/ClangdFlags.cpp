#include "driver/editor/ClangdFlags.h"

#include "checks/config/TextFile.h"
#include "checks/config/YamlTree.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace widthlint {
namespace {

using Words = std::vector<std::string>;

std::optional<std::string> textOf(const std::string& path) {
  return llvm::expectedToOptional(readFile(path, /*mostMebibytes=*/1));
}

/// From the nearest to the root.
Words foldersAbove(llvm::StringRef path) {
  Words folders;
  while (!(path = llvm::sys::path::parent_path(path)).empty()) folders.push_back(path.str());
  return folders;
}

/// A scalar, or a list of them, under two keys.
Words wordsAt(const YamlNode& fragment, llvm::StringRef block, llvm::StringRef key) {
  const YamlNode* owner = fragment.find(block);
  const YamlNode* node = owner ? owner->find(key) : nullptr;
  if (node && node->kind == YamlNode::Kind::Scalar) return {node->text};
  Words words;
  if (node)
    for (const YamlNode& item : node->values) words.push_back(item.text);
  return words;
}

bool appliesTo(const YamlNode& fragment, const std::string& path) {
  const auto matches = [&](const std::string& pattern) {
    return llvm::Regex("^(" + pattern + ")$").match(path);
  };
  const Words wanted = wordsAt(fragment, "If", "PathMatch");
  return (wanted.empty() || llvm::any_of(wanted, matches)) &&
         llvm::none_of(wordsAt(fragment, "If", "PathExclude"), matches);
}

struct ProjectSettings {
  Words added;
  Words searched;  ///< The folders that may hold a database, in order.

  void read(const std::string& folder, const std::string& file) {
    const std::string text = textOf(folder + "/.clangd").value_or("");
    for (const llvm::StringRef part : llvm::split(text, "\n---")) {
      const auto fragment = llvm::expectedToOptional(parseYaml(part, ".clangd"));
      if (!fragment || !appliesTo(*fragment, relativePath(file, folder))) continue;
      llvm::append_range(added, wordsAt(*fragment, "CompileFlags", "Add"));
      for (const std::string& named : wordsAt(*fragment, "CompileFlags", "CompilationDatabase"))
        if (named != "Ancestors")
          searched = named == "None" ? Words() : Words{absolutePath(named, folder)};
    }
  }
};

ClangdFlags firstDatabaseIn(const Words& folders, const std::string& file) {
  for (const std::string& folder : folders) {
    for (const std::string& build : {folder, folder + "/build"})
      if (llvm::sys::fs::exists(build + "/compile_commands.json")) return {build, {}, build};
    if (const std::optional<std::string> text = textOf(folder + "/compile_flags.txt")) {
      Words flags;
      for (const llvm::StringRef line : llvm::split(*text, '\n'))
        if (!line.trim().empty()) flags.push_back(line.trim().str());
      return {std::nullopt, std::move(flags), folder};
    }
  }
  return {.flagsFolder = llvm::sys::path::parent_path(file).str()};
}

}  // namespace

ClangdFlags findClangdFlags(const std::string& file,
                            const std::optional<std::string>& namedFolder) {
  const Words folders = foldersAbove(file);
  ProjectSettings settings{.searched = folders};
  for (const std::string& folder : llvm::reverse(folders)) settings.read(folder, file);
  ClangdFlags found = firstDatabaseIn(namedFolder ? Words{*namedFolder} : settings.searched, file);
  llvm::append_range(found.flags, settings.added);
  return found;
}

}  // namespace widthlint
