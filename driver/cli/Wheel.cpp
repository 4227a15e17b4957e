#include "driver/cli/Wheel.h"

#include "checks/config/Folder.h"
#include "driver/cli/ReportOptions.h"
#include "driver/editor/Channel.h"
#include "driver/editor/Positions.h"
#include "driver/report/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace widthlint {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral kDistribution = "widthlint-" WIDTHLINT_VERSION;

}  // namespace

/// Installers record a path or a URL that they were given in direct_url.json.
std::optional<std::string> installedWheel() {
  static int anchor = 0;
  const std::string lib = absolutePath("../../lib", fs::getMainExecutable("widthlint", &anchor));
  for (const std::string& python : entriesOf(lib, "python3"))
    for (const char* packages : {"/site-packages/", "/dist-packages/"}) {
      const auto record = llvm::MemoryBuffer::getFile(python + packages + kDistribution +
                                                      ".dist-info/direct_url.json");
      if (!record) continue;
      std::string url = stringAt(parseMessage((*record)->getBuffer()), {"url"});
      if (!url.ends_with(".whl")) continue;
      const std::optional<std::string> path = pathOfUri(url);
      if (!path) return url;
      return fs::exists(*path) ? path : std::nullopt;
    }
  return std::nullopt;
}

llvm::Expected<std::string> findWheel(const std::string& named) {
  if (named.find("://") != std::string::npos) return named;
  const std::string path = absolutePath(named, workingDirectory());
  for (const std::string& file :
       fs::is_directory(path) ? entriesOf(path, (kDistribution + "-").str()) : std::vector{path})
    if (file.ends_with(".whl") && fs::is_regular_file(file)) return file;
  return llvm::createStringError("there is no wheel of " + kDistribution + " at " + named);
}

}  // namespace widthlint
