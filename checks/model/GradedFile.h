#pragma once

#include "checks/model/Accesses.h"
#include "checks/model/Finding.h"

namespace widthlint {

/// What the functions of one file come to after linking and grading, at all levels.
struct GradedFile {
  std::vector<Finding> findings;
  AccessMap accesses;
  std::vector<Gap> gaps;
};

}  // namespace widthlint
