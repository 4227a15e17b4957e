#pragma once

// Only a file's own analysis can edit its source or compare its kernels. So a fault that is found
// in a caller takes its fix, guard and sibling from the same fault under free inputs.

#include <map>

#include "checks/link/Fragment.h"

namespace widthlint {

class OwnFaults {
 public:
  explicit OwnFaults(const Fragment& home);

  void complete(Candidate& linked) const;

 private:
  std::multimap<std::optional<std::string>, const Candidate*> bySubject_;
  std::map<std::string, const Candidate*> byKernel_;
  std::set<Site> repaired_;  ///< The narrow steps that some fix changes.
};

}  // namespace widthlint
