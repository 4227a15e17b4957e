#include "driver/cli/Wheel.h"

#include "driver/cli/ReportOptions.h"
#include "driver/editor/Channel.h"
#include "driver/editor/Positions.h"
#include "driver/report/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral kDistribution = "widthlint-" WIDTHLINT_VERSION;

std::vector<std::string> entriesOf(const std::string& folder, const llvm::Twine& prefix) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    if (llvm::sys::path::filename(entry->path()).starts_with(prefix.str()))
      paths.push_back(entry->path());
  std::ranges::sort(paths);
  return paths;
}

/// Installers record a path or a URL that they were given in direct_url.json.
std::string installedWheel() {
  static int anchor = 0;
  const std::string lib = absolutePath("../../lib", fs::getMainExecutable("widthlint", &anchor));
  for (const std::string& python : entriesOf(lib, "python3"))
    for (const char* packages : {"/site-packages/", "/dist-packages/"}) {
      const auto record = llvm::MemoryBuffer::getFile(python + packages + kDistribution +
                                                      ".dist-info/direct_url.json");
      const std::string url = record ? stringAt(parseMessage((*record)->getBuffer()), {"url"}) : "";
      if (!url.ends_with(".whl")) continue;
      const std::string path = pathOfUri(url);
      return path.empty() ? url : fs::exists(path) ? path : "";
    }
  return "";
}

}  // namespace

llvm::Expected<std::string> findWheel(const std::string& named) {
  if (named.empty()) return installedWheel();
  if (named.find("://") != std::string::npos) return named;
  const std::string path = absolutePath(named, workingDirectory());
  for (const std::string& file :
       fs::is_directory(path) ? entriesOf(path, kDistribution + "-") : std::vector{path})
    if (file.ends_with(".whl") && fs::is_regular_file(file)) return file;
  return llvm::createStringError("there is no wheel of " + kDistribution + " at " + named);
}

}  // namespace widthlint
