#pragma once

#include "checks/config/Formula.h"
#include "checks/model/Settings.h"
#include "llvm/ADT/StringMap.h"

namespace widthlint {

/// The user's settings, followed by the bounds that the files in data/ give.
Settings withBuiltInBounds(Settings settings);
/// The same for Triton, whose code has names of its own in data/triton.yaml.
Settings withTritonBounds(Settings settings);

struct LibraryFunction {
  KnownFunction known;
  std::optional<Formula> ensures;
  std::optional<Formula> returns;
  /// A built-in entry with a bare name, which gives way to a project's own function of that name.
  bool isGuess = false;
  std::map<unsigned, Formula> assigns;
};

/// The functions that the user describes, and then those in data/.
class Library {
 public:
  explicit Library(const Settings& settings);

  /// The first entry that matches the end of `qualifiedName`. Where headers are missing the scope
  /// may be unknown, so a bare name that ends only one entry matches too.
  const LibraryFunction* find(llvm::StringRef qualifiedName) const;

 private:
  llvm::StringMap<std::vector<LibraryFunction>> byLastName_;
};

}  // namespace widthlint
