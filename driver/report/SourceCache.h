#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace widthlint {

/// The lines of source files, each file read once.
class SourceCache {
 public:
  explicit SourceCache(std::string root) : root_(std::move(root)) {}

  /// The line's bytes without its line end, or nothing if the file or the line is not there.
  /// They need not be UTF-8.
  std::optional<std::string_view> line(const std::string& path, unsigned number);

 private:
  std::string root_;
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace widthlint
