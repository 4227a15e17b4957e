#pragma once

// Says what library functions mean when their bodies are missing or too large to follow: that
// `TORCH_CHECK(c)` ensures `c`, that `t.size(1)` is a dimension, or that an argument of
// `cudaMalloc` sizes an allocation. The descriptions are data, in data/*.yaml and in the user's
// configuration.

#include "checks/config/Formula.h"
#include "checks/model/Settings.h"
#include "llvm/ADT/StringMap.h"

namespace widthlint {

/// The user's settings, followed by the bounds that the files in data/ give.
Settings withBuiltInBounds(Settings settings);

/// The methods that the user's and the built-in descriptions call, although no code may name them.
std::set<std::string> methodsInDescriptions(const Settings& settings);

struct LibraryFunction {
  KnownFunction known;
  std::optional<Formula> ensures;
  std::optional<Formula> asserts;
  std::optional<Formula> returns;
  /// A built-in entry with a bare name, which a project's own function of that name overrides.
  bool isGuess = false;
  bool isBuiltIn = false;
  bool matchesMethods = true;
  bool matchesFunctions = true;
  std::map<unsigned, Formula> assigns;
};

/// The form of a call.
struct Usage {
  bool isMethod = false;
  size_t arguments = 0;
};

/// The functions that the user describes, and then those in data/.
class Library {
 public:
  explicit Library(const Settings& settings);

  /// The first entry that matches the end of `qualifiedName`, and `usage` if that is given. Where
  /// headers are missing the scope may be unknown, so a bare name that ends only one entry matches
  /// too; but no built-in entry of one class is taken for a method of an unknown one.
  const LibraryFunction* find(llvm::StringRef qualifiedName,
                              std::optional<Usage> usage = std::nullopt) const;

  /// Null unless a field of this name lists a tensor's axes.
  const AxisList* axisListNamed(llvm::StringRef field) const {
    const auto found = axisLists_.find(field);
    return found == axisLists_.end() ? nullptr : &found->second;
  }

 private:
  std::map<std::string, AxisList, std::less<>> axisLists_;
  llvm::StringMap<std::vector<LibraryFunction>> byLastName_;
};

}  // namespace widthlint
