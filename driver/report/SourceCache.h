#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checks/model/Finding.h"

namespace widthlint {

/// The lines of source files, each file read once.
class SourceCache {
 public:
  explicit SourceCache(std::string root) : root_(std::move(root)) {}

  /// The line's bytes without its line end, or nothing if the file or the line is not there.
  /// They need not be UTF-8.
  std::optional<std::string_view> line(const std::string& path, unsigned number);

  struct Edited {
    unsigned line = 0;
    std::string text;  ///< The part of the line around its first edit.
    size_t edits = 0;  ///< How many it has.
  };
  /// Of the lines of the site's file that `edits` change within themselves, the nearest.
  std::optional<Edited> nearestEdited(const Site& site, std::vector<Edit> edits);

 private:
  struct File {
    std::string bytes;
    std::vector<std::string_view> lines;
  };

  const File& read(const std::string& path);

  std::string root_;
  std::map<std::string, File> files_;
};

}  // namespace widthlint
