#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/report/SourceCache.h"

namespace widthlint {

/// Tells from the tokens alone which functions a source line belongs to. Each file is read once.
class FunctionSpans {
 public:
  explicit FunctionSpans(SourceCache& sources) : sources_(sources) {}

  /// The unqualified names of the functions whose signature or body holds the line. Other names of
  /// those signatures, such as `__launch_bounds__`, may be among them.
  std::vector<std::string_view> namesAround(const std::string& file, unsigned line);

 private:
  struct File {
    std::string text;
    std::vector<std::vector<std::string_view>> namesByLine;
  };

  SourceCache& sources_;
  std::map<std::string, File> files_;
};

}  // namespace widthlint
