#pragma once

#include "checks/model/Finding.h"

namespace widthlint {

/// `path` as seen from the absolute folder `root`. A path that is already relative is kept.
std::string relativePath(std::string_view path, std::string_view root);

/// The inverse of `relativePath`, without `.` and `..` parts.
std::string absolutePath(std::string_view path, std::string_view root);

/// Applies `relativePath` to every path in the finding.
void makeRelative(Finding& finding, std::string_view root);

}  // namespace widthlint
