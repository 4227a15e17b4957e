#pragma once

#include "checks/summary/Summary.h"
#include "driver/report/Report.h"

namespace widthlint {

/// Lowers the findings in code that its own project never runs: a kernel that nothing launches, a
/// private function that nothing calls. It goes by the checkout's text, so that a use counts even
/// where no analysis sees it, as in a string, another language or the other arm of an `#if`.
class UnusedCode {
 public:
  /// Takes one file's result. Paths are absolute, and both must stay where they are.
  void add(Report& part, const std::vector<NamedEntry>& entries, const std::string& projectTop);

  void lowerFindings();

 private:
  struct File {
    Report* part;
    const std::vector<NamedEntry>* entries;
  };

  std::map<std::string, std::vector<File>> byProject_;
};

}  // namespace widthlint
