#pragma once

// From a name to the declarations that may use it: those that spell it, and those whose macros
// could paste it together.

#include "driver/gate/impact/Scans.h"
#include "llvm/ADT/StringSet.h"

namespace widthlint {

class NameUsers {
 public:
  struct User {
    const Scan* file;
    const Declaration* declaration;
  };

  explicit NameUsers(const std::set<const Scan*>& files);

  const std::vector<User>& of(llvm::StringRef name);

 private:
  void findPasters();
  bool mayPaste(const Declaration& declaration, llvm::StringRef name) const;

  llvm::StringMap<std::vector<User>> users_;
  std::vector<User> pasters_;  ///< The macros that paste, and whatever uses one of them.
  llvm::StringSet<> pieces_;   ///< The words of those macros.
  llvm::StringSet<> completed_;
};

}  // namespace widthlint
