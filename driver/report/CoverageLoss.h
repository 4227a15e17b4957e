#pragma once

#include "checks/model/Coverage.h"

namespace widthlint {

/// Ranks statuses: the less of a file was analyzed, the greater.
inline int lossOf(Coverage status) {
  if (status == Coverage::Complete) return 0;
  return status == Coverage::Partial ? 1 : 2;
}

}  // namespace widthlint
