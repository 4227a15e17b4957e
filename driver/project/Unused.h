#pragma once

#include "checks/link/Fragment.h"
#include "driver/report/Report.h"

namespace widthlint {

/// Sets aside the findings in code that its own project never runs: a kernel that nothing launches,
/// a private function that nothing calls. It goes by the checkout's text, so that a use counts even
/// where no analysis sees it, as in a string, another language or the other arm of an `#if`.
class UnusedCode {
 public:
  /// Takes one file's result. Paths are absolute, and both must stay where they are.
  void add(Report& part, const Fragment& fragment, const std::string& projectTop);

  void setFindingsAside();

 private:
  struct File {
    Report* part;
    const Fragment* fragment;
  };

  std::map<std::string, std::vector<File>> byProject_;
};

}  // namespace widthlint
