#include "checks/config/CheckNames.h"

#include <fnmatch.h>

#include <string>

#include "checks/model/Catalog.h"

namespace widthlint {

std::vector<std::string_view> checksMatching(std::string_view pattern) {
  std::vector<std::string_view> names;
  for (const CheckInfo& check : kChecks)
    if (fnmatch(std::string(pattern).c_str(), std::string(check.name).c_str(), 0) == 0)
      names.push_back(check.name);
  return names;
}

}  // namespace widthlint
