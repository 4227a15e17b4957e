#pragma once

#include "checks/model/Variables.h"

namespace widthlint {

/// What a value was in another iteration or another thread: the same arithmetic on new inputs.
class Replica {
 public:
  /// Values below `first` are the same for both, and so are inputs for which `differs` is false.
  Replica(Builder& builder, Variables& variables, ValueId first, bool (*differs)(InputKind))
      : builder_(builder), variables_(variables), first_(first), differs_(differs) {}

  void replace(ValueId original, ValueId by) { done_[original] = by; }
  bool hasMet(ValueId original) const { return done_.contains(original); }
  ValueId of(ValueId id);

 private:
  ValueId rebuild(Value value);

  Builder& builder_;
  Variables& variables_;
  ValueId first_;
  bool (*differs_)(InputKind);
  llvm::DenseMap<ValueId, ValueId> done_;
};

}  // namespace widthlint
