#include "checks/config/Suggestion.h"

#include "llvm/ADT/StringExtras.h"

namespace widthlint {

std::string describeUnknown(std::string_view what, std::string_view name,
                            std::span<const std::string_view> choices, size_t mostListed) {
  const std::string text = "unknown " + std::string(what) + " '" + std::string(name) + "'; ";
  std::optional<std::string_view> closest;
  // A typo changes a letter or two, or up to a third of a long name.
  size_t least = std::max<size_t>(2, name.size() / 3) + 1;
  for (const std::string_view choice : choices) {
    const bool isPart = name.size() > 3 && llvm::StringRef(choice).contains_insensitive(name);
    const size_t distance = isPart ? 1 : llvm::StringRef(name).edit_distance_insensitive(choice);
    if (distance >= least) continue;
    least = distance;
    closest = choice;
  }
  if (!closest && choices.size() > mostListed)
    return text + "the most common are: " + llvm::join(choices.first(mostListed), ", ");
  if (!closest) return text + "expected one of: " + llvm::join(choices, ", ");
  return text + "did you mean '" + std::string(*closest) + "'?";
}

}  // namespace widthlint
