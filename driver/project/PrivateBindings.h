#pragma once

#include "checks/link/Linker.h"
#include "driver/report/Report.h"

namespace widthlint {

/// Sets aside the findings under a function that is bound in a private Python module, such as `_C`,
/// and that only tests and benchmarks call there. Like UnusedCode, it goes by the checkout's text.
class PrivateBindings {
 public:
  explicit PrivateBindings(Project& project) : project_(project) {}

  /// Takes one file's result. Paths are absolute, and both must stay where they are.
  void add(Report& part, const Fragment& fragment, const std::string& projectTop);

  void setFindingsAside();

 private:
  struct Suspect {
    std::vector<ReportedFinding*> findings;
    std::set<std::string> names;
  };

  Project& project_;
  std::map<std::string, std::vector<Suspect>> byProject_;
};

}  // namespace widthlint
