#include "driver/gate/impact/NameUsers.h"

#include "llvm/ADT/DenseSet.h"

namespace widthlint {

using llvm::StringRef;

NameUsers::NameUsers(const std::set<const Scan*>& files) {
  for (const Scan* file : files)
    for (const Declaration& declaration : file->declarations) {
      for (const StringRef name : declaration.uses) users_[name].push_back({file, &declaration});
      if (declaration.pastes) pasters_.push_back({file, &declaration});
    }
  findPasters();
}

void NameUsers::findPasters() {
  llvm::DenseSet<const Declaration*> seen;
  for (const User& paster : pasters_) seen.insert(paster.declaration);
  for (size_t next = 0; next < pasters_.size(); ++next) {
    const Declaration& macro = *pasters_[next].declaration;
    if (!macro.isMacro) continue;
    pieces_.insert_range(macro.uses);
    for (const User& user : users_[macro.defines.front()])
      if (seen.insert(user.declaration).second) pasters_.push_back(user);
  }
}

/// Whether the name can be pasted together from the macros' words and at least one of the
/// declaration's.
bool NameUsers::mayPaste(const Declaration& declaration, StringRef name) const {
  constexpr int kMostPieces = 4;  // The search is exponential in this.
  const auto splits = [&](const auto& self, StringRef rest, int pieces, bool hasOwn) -> bool {
    if (rest.empty()) return hasOwn && pieces > 1;
    for (size_t size = 1; size <= rest.size() && pieces < kMostPieces; ++size) {
      const StringRef piece = rest.take_front(size);
      const bool isOwn = std::ranges::binary_search(declaration.uses, piece);
      if ((isOwn || pieces_.contains(piece)) &&
          self(self, rest.drop_front(size), pieces + 1, hasOwn || isOwn))
        return true;
    }
    return false;
  };
  return splits(splits, name, 0, false);
}

const std::vector<NameUsers::User>& NameUsers::of(StringRef name) {
  std::vector<User>& users = users_[name];
  if (completed_.insert(name).second)
    for (const User& paster : pasters_)
      if (mayPaste(*paster.declaration, name)) users.push_back(paster);
  return users;
}

}  // namespace widthlint
