#pragma once

#include <set>
#include <string>
#include <vector>

namespace widthlint {

/// Those of `files` that define a function which one of `callers` names: a guard that a change
/// removes there may have protected their kernels. It reads the text, and errs towards too many.
/// Paths are absolute.
std::set<std::string> filesCalledBy(const std::set<std::string>& callers,
                                    const std::vector<std::string>& files);

}  // namespace widthlint
