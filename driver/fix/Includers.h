#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace widthlint {

/// Finds the sources that an edit can reach, from the file names in their #include lines. Files
/// that share a name are not told apart, so it may find too many.
class Includers {
 public:
  explicit Includers(std::string root) : root_(std::move(root)) {}

  /// The absolute `files`, and all in their projects that include one of them, directly or not.
  std::vector<std::string> of(const std::set<std::string>& files);

 private:
  void scanProjectOf(const std::string& file);

  std::string root_;
  std::set<std::string> scanned_;
  std::map<std::string, std::vector<std::string>> byIncludedName_;
};

}  // namespace widthlint
