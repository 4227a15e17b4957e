#pragma once

#include "checks/config/Suppressions.h"
#include "driver/report/Report.h"

namespace widthlint {

/// Applies suppression comments to the reports of single files, whose paths are relative to `root`.
class Suppressor {
 public:
  Suppressor(std::string root, bool listsUnused)
      : root_(std::move(root)), listsUnused_(listsUnused) {}

  /// Drops the suppressed findings. If unused comments are to be listed, notes the comments that
  /// were used and, as unused, all those of the report's own file: the merge tells them apart.
  void apply(Report& unit);

 private:
  const std::vector<Suppression>& commentsIn(const std::string& path, Report& unit);

  std::string root_;
  bool listsUnused_;
  std::map<std::string, std::vector<Suppression>> comments_;
};

}  // namespace widthlint
