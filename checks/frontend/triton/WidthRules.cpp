#include "checks/frontend/triton/WidthRules.h"

#include "checks/frontend/triton/Vocabulary.h"

namespace widthlint::triton {

bool takesAnyWidth(std::string_view name) {
  // A store or an atomic converts its value to the element's type; `atomic_cas` does not.
  return isListed(Words::AnyWidth, name) || (name.starts_with("atomic_") && name != "atomic_cas") ||
         (isListed(Words::SameLanes, name) && name != "sort" && name != "gather");
}

}  // namespace widthlint::triton
