#pragma once

#include <set>
#include <string>
#include <vector>

namespace widthlint {

/// The changed files, and those of `files` whose findings may differ because of them: what includes
/// or imports one, at any depth. It reads the text without preprocessing, so it errs towards too
/// many. Paths start from `top`.
std::set<std::string> affectedFiles(const std::string& top, const std::vector<std::string>& files,
                                    const std::set<std::string>& changed);

}  // namespace widthlint
