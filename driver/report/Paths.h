#pragma once

#include "checks/model/Finding.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// `path` as seen from the absolute folder `root`. A path that is already relative is kept.
std::string relativePath(std::string_view path, std::string_view root);

/// The inverse of `relativePath`, without `.` and `..` parts.
std::string absolutePath(std::string_view path, std::string_view root);

/// Resolves symbolic links, if the path exists.
std::string realPath(const std::string& path);

/// Resolves symbolic links in all but the last part, so that a file has one name however it was
/// reached, and keeps its own extension.
std::string withRealFolder(const std::string& path);

/// `withRealFolder` for many paths, most of them the same.
class RealPaths {
 public:
  void resolve(std::string& path);

 private:
  std::map<std::string, std::string> known_;
};

/// The path as it stands in a URI.
std::string percentEncoded(llvm::StringRef path);

bool isInside(llvm::StringRef path, llvm::StringRef folder);

/// Visits every path in the finding.
void forEachPath(Finding& finding, llvm::function_ref<void(std::string& path)> visit);
void forEachSite(Boundaries& boundaries, llvm::function_ref<void(Site& site)> visit);

/// Applies `relativePath` to every path in the finding, those in its sentences included.
void makeRelative(Finding& finding, std::string_view root);
void makeRelative(FileStatus& file, std::string_view root);

}  // namespace widthlint
