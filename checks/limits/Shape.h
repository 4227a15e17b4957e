#pragma once

// The sizes of one call of an entry point. Those that are tied form a group with one value: the
// user's, that of an expression in other groups, or an ordinary one that the guards accept.

#include "checks/limits/Ties.h"

namespace widthlint::limits {

class Shape {
 public:
  struct Group {
    std::vector<ValueId> sizes;  ///< The one that a caller knows best comes first.
    std::optional<Tie> follows;
    Int value = 0;
    bool isSet = false;
    bool isGrown = false;     ///< By the user's choice.
    bool isRelevant = false;  ///< The others stay free, so that no guard on them hides a failure.
    const Role* role = nullptr;
  };

  /// `set` may also have strides, which are in no group.
  Shape(Layout& layout, llvm::ArrayRef<Tie> ties, std::map<ValueId, Int> set,
        llvm::ArrayRef<ValueId> grown, Scale scale);

  Layout& layout() const { return layout_; }
  const std::vector<Group>& groups() const { return groups_; }
  /// Null for a switch, and for a stride or a grid that follows from the sizes.
  const Group* groupOf(ValueId input) const;
  std::optional<Int> givenValueOf(ValueId input) const;

 private:
  void addGroups(llvm::ArrayRef<ValueId> grown);
  void tie(const Tie& tie);
  void forEachGroupBehind(ValueId root, llvm::function_ref<void(size_t)> visit) const;
  void finishGroups();
  void chooseValues(Scale scale);

  Layout& layout_;
  const Entry& entry_;
  const Program& program_;
  std::map<ValueId, Int> set_;
  std::vector<Group> groups_;  ///< One that was merged into another has no sizes.
  llvm::DenseMap<ValueId, size_t> indices_;
};

}  // namespace widthlint::limits
