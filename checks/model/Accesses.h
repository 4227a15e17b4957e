#pragma once

#include <algorithm>
#include <map>

#include "checks/model/Origin.h"

namespace widthlint {

/// What is known of an access with a computed offset. An ordered scale: greater is worse.
enum class Safety { Safe, Unknown, Unsafe };

/// By place in the source: the worst over all instantiations and callers.
using AccessMap = std::map<Site, Safety>;

inline void addAccess(AccessMap& accesses, const Site& site, Safety safety) {
  Safety& known = accesses[site];
  known = std::max(known, safety);
}

inline void addAccesses(AccessMap& accesses, const AccessMap& more) {
  for (const auto& [site, safety] : more) addAccess(accesses, site, safety);
}

}  // namespace widthlint
