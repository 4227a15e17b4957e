#include "driver/parse/tokens/HiddenState.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using Index = Outline::Index;

constexpr llvm::StringLiteral kHeapOwners[] = {
    "deque",      "function",      "list",          "map",    "set",     "shared_ptr",
    "unique_ptr", "unordered_map", "unordered_set", "vector", "weak_ptr"};

/// What the members of a class have shown so far.
struct Class {
  bool isPrivate = false;
  bool ownsHeap = false;
  llvm::SmallVector<size_t> candidates;
};

}  // namespace

std::vector<bool> findHiddenState(const Outline& code, llvm::ArrayRef<Head> heads) {
  llvm::DenseMap<int, Class> classes;
  for (const auto [id, declaration, head] : llvm::enumerate(code.declarations(), heads)) {
    const Index first = declaration.first;
    if (code.owner(first) != Owner::ThirdParty) continue;
    // A template's members cost nothing until something needs the class.
    if (head.kind == Head::Kind::Class && code.is(first, tok::kw_class, tok::kw_struct) &&
        (declaration.parent < 0 || classes.contains(declaration.parent)))
      classes[static_cast<int>(id)].isPrivate = code.is(first, tok::kw_class);
    const auto around = classes.find(declaration.parent);
    if (around == classes.end()) continue;
    Class& owner = around->second;
    if (code.is(first, tok::kw_public, tok::kw_protected, tok::kw_private))
      owner.isPrivate = !code.is(first, tok::kw_public);
    Index type = first;
    while (code.is(type, tok::kw_mutable, tok::kw_const)) ++type;
    if (head.kind != Head::Kind::Variable || !code.is(type, tok::identifier) ||
        !code.closesAngles(head.name - 1))
      continue;
    owner.ownsHeap |=
        code.name(type) == "std" && llvm::is_contained(kHeapOwners, code.name(type + 2));
    if (owner.isPrivate) owner.candidates.push_back(id);
  }
  std::vector<bool> isHidden(heads.size());
  for (const Class& owner : llvm::make_second_range(classes))
    for (const size_t member : owner.candidates) isHidden[member] = owner.ownsHeap;
  return isHidden;
}

}  // namespace widthlint
