#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace widthlint {

/// Whether the analysis may read the file, going by its name.
bool isSourceName(const std::string& path);

/// The changed files, and those of `files` whose findings may differ because of them: what includes
/// or imports one, at any depth, and what lies under a changed configuration. It reads the text
/// without preprocessing, so it errs towards too many. Paths start from `top`.
std::set<std::string> affectedFiles(const std::string& top, const std::vector<std::string>& files,
                                    const std::set<std::string>& changed);

/// For each function's plain name, the files that export or import it.
using LinkedNames = std::map<std::string, std::set<std::string>, std::less<>>;

/// The files that name one of the functions too, without sharing a header that does. Their own
/// declaration may disagree, although they include nothing that changed.
std::set<std::string> linkedFiles(const std::string& top, const std::vector<std::string>& files,
                                  const LinkedNames& names);

}  // namespace widthlint
