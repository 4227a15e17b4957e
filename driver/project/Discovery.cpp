#include "driver/project/Discovery.h"

#include <filesystem>
#include <set>

#include "checks/config/Confinement.h"
#include "checks/config/TextFile.h"
#include "checks/config/UnsavedFiles.h"
#include "checks/engine/AnalyzeTriton.h"
#include "driver/parse/Language.h"
#include "driver/probe/Marks.h"
#include "driver/project/Checkout.h"
#include "driver/project/Trust.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

bool mayHoldKernels(const std::string& path) {
  if (!isPythonFile(path) && !isShaderFile(path) && !isUnreadHostFile(path))
    return isCFamilyFile(path);
  auto text = llvm::expectedToOptional(readFile(path, kMostSourceMebibytes));
  if (!text) return true;
  std::erase(*text, '\0');  // A kernel in UTF-16 is to be refused, not overlooked.
  if (isUnreadHostFile(path)) return strings::mayEmbedKernels(*text);
  return isPythonFile(path) ? mayHoldPythonKernels(*text) : strings::isComputeShader(*text);
}

bool namesTestsOrExamples(llvm::StringRef word) {
  word.consume_back_insensitive("s");
  return llvm::is_contained(
      {"test", "testing", "unittest", "example", "sample", "demo", "bench", "benchmark"},
      word.lower());
}

/// Whether the link leads to a free name in a trusted folder, as to a file that a build makes.
bool awaitsItsTarget(const std::string& link) {
  std::error_code error;
  const std::string target =
      std::filesystem::path(link).parent_path() / std::filesystem::read_symlink(link, error);
  fs::file_status status;
  return !error && isTrusted(parent_path(target)) && fs::status(target, status, /*follow=*/false);
}

class Walker {
 public:
  Walker(const std::string& root, ConfigurationOf configurationOf, bool takesAllPython)
      : root_(root), configurationOf_(configurationOf), takesAllPython_(takesAllPython) {}

  void addNamed(const std::string& name) {
    const std::string given = name.starts_with('/') ? name : root_ + "/" + name;
    if (isSourceFolder(given) && isTrusted(given)) {
      start_ = realPath(given);
      return walk(start_, /*isIgnored=*/false);
    }
    const bool leavesCheckout = !isTrusted(given) && passesTrackedLink(given);
    const std::string path = absolutePath(leavesCheckout ? given : withRealFolder(given), root_);
    start_ = parent_path(path).str();
    if (leavesCheckout) return addOutside(path);
    const bool isSource =
        isCFamilyFile(path) || isPythonFile(path) || !llvm::sys::path::has_extension(path);
    if (!sourceFileSystem()->exists(path))
      add(path, "no such file or folder");
    else if (!isSource)
      add(path, "not a CUDA, HIP, OpenCL, Metal, C, C++ or Python file name");
    else
      add(path);
  }

  llvm::Expected<std::vector<SourceFile>> finish() {
    std::vector<SourceFile> sources;
    for (auto& [path, source] : found_) {
      auto configuration = configurationOf_(path);
      if (!configuration) return configuration.takeError();
      const bool isAlias = links_.contains(path) && found_.contains(realPath(path));
      if (!isAlias && !configuration->isExcluded(path)) sources.push_back(std::move(source));
    }
    return sources;
  }

 private:
  void add(const std::string& path, std::optional<std::string> problem = std::nullopt) {
    std::string top =
        checkouts_.topOf(parent_path(path).str()).value_or(isInside(path, root_) ? root_ : start_);
    found_.try_emplace(path, SourceFile{path, std::move(top), std::move(problem)});
  }

  void addOutside(const std::string& path) {
    add(path,
        "a link that leads outside the checkout, or nowhere; --trust FOLDER allows its target");
    found_[path].isOutside = true;
  }

  /// In a folder that `isIgnored`, only what git tracks counts.
  void walk(const std::string& folder, bool isIgnored) {
    std::error_code error;
    for (llvm::vfs::directory_iterator entry = sourceFileSystem()->dir_begin(folder, error), end;
         !error && entry != end; entry.increment(error)) {
      const std::string path = entry->path().str();
      const bool isFolder = entry->type() == fs::file_type::directory_file;
      if (!isFolder && !isCFamilyFile(path) && !isPythonFile(path)) continue;
      const bool isHidden = isIgnored || llvm::sys::path::filename(path).starts_with(".") ||
                            checkouts_.isIgnored(path, isFolder, start_);
      if (isHidden && !checkouts_.tracks(folder, path)) continue;
      if (!isFolder)
        take(path, entry->type() == fs::file_type::symlink_file);
      else if (shouldEnter(path))
        walk(path, isIgnored || checkouts_.isIgnored(path, isFolder, start_));
    }
    if (error) add(folder, "cannot list this folder: " + error.message());
  }

  bool shouldEnter(const std::string& folder) {
    const bool isSubmodule = isCheckout(folder) && checkouts_.topOf(parent_path(folder).str());
    const bool isMade = fs::exists(folder + "/pyvenv.cfg") || fs::exists(folder + "/conda-meta") ||
                        llvm::sys::path::filename(folder) == "CMakeFiles";
    return !isSubmodule && (!isMade || checkouts_.tracks(folder, folder));
  }

  void take(const std::string& path, bool isLink) {
    if (isLink && !isTrusted(path) && !awaitsItsTarget(path)) return addOutside(path);
    if (!isSourceFile(path) || isProbeCopy(path) || !(takesAllPython_ || mayHoldKernels(path)))
      return;
    if (isLink) links_.insert(path);
    add(path);
  }

  const std::string& root_;
  ConfigurationOf configurationOf_;
  bool takesAllPython_;
  Checkouts checkouts_;
  std::string start_;
  std::map<std::string, SourceFile> found_;
  std::set<std::string> links_;
};

}  // namespace

llvm::Expected<std::vector<SourceFile>> discoverSources(const std::string& root,
                                                        const std::vector<std::string>& paths,
                                                        ConfigurationOf configurationOf,
                                                        bool takesAllPython) {
  Walker walker(root, configurationOf, takesAllPython);
  if (paths.empty()) walker.addNamed(".");
  for (const std::string& path : paths) {
    if (path.empty()) return llvm::createStringError("an empty path was given");
    walker.addNamed(path);
  }
  return walker.finish();
}

bool isPythonFile(llvm::StringRef path) { return path.ends_with(".py"); }

// The name comes first, so that no other file is opened.
bool isProbeCopy(const std::string& path) {
  using namespace probing;
  llvm::StringRef name = llvm::sys::path::filename(path);
  const bool isTest = name.consume_front(kTestPrefix);
  unsigned finding = 0;
  if (!name.consume_back(kCopyExtension) || name.consumeInteger(10, finding)) return false;
  const bool isSide = name.consume_front("-") && (name == kOriginalSide || name == kRepairedSide);
  if (!isTest && !isSide) return false;
  const auto text = llvm::expectedToOptional(readFile(path, kMostSourceMebibytes));
  if (!text) return false;
  const llvm::StringRef code = *text;
  return isTest ? code.contains(kTestHeading) && code.contains(kRepairedMacro)
                : code.contains(kPackKernel);
}

bool isTestOrExample(llvm::StringRef relativePath) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(relativePath, words, "/_-.");
  return llvm::any_of(words, namesTestsOrExamples);
}

bool isInTestOrExampleFolder(llvm::StringRef relativePath) {
  return llvm::any_of(llvm::split(parent_path(relativePath), '/'), namesTestsOrExamples);
}

llvm::Expected<std::string> readSource(const std::string& path) {
  auto bytes = readFile(path, kMostSourceMebibytes);
  if (!bytes) return bytes;
  // A wrong encoding shows at once. In UTF-16, nearly every second byte of source code is a NUL.
  const llvm::StringRef start = llvm::StringRef(*bytes).take_front(4096);
  const auto refuse = [](llvm::StringRef encoding) {
    return llvm::createStringError("encoded as " + encoding + "; save it as UTF-8");
  };
  const size_t nuls = start.count('\0');
  if (start.starts_with({"\xFF\xFE\0\0", 4}) || start.starts_with({"\0\0\xFE\xFF", 4}))
    return refuse("UTF-32");
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) return refuse("UTF-16");
  if (nuls * 3 > start.size() && !start.contains({"\0\0", 2})) return refuse("UTF-16");
  if (nuls > 1) return llvm::createStringError("holds binary data, not source text");
  return bytes;
}

}  // namespace widthlint
