#pragma once

#include <set>
#include <string>
#include <vector>

namespace widthlint {

/// Those of `files` that declare or define a C function that a changed file does too. No #include
/// need join them, yet a change to one can make an ABI mismatch with the other. It goes by the
/// text, and paths start from `top`.
std::set<std::string> linkedFiles(const std::string& top, const std::vector<std::string>& files,
                                  const std::set<std::string>& changed);

}  // namespace widthlint
