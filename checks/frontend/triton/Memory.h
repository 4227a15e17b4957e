#pragma once

#include <set>

#include "checks/frontend/triton/Arithmetic.h"

namespace widthlint::triton {

/// Pointer arithmetic in kernels. Pointers are 64-bit, so each offset is judged on its own:
/// `p + a + b` has two sinks, and `p + (a + b)` one.
class Memory {
 public:
  Memory(Builder& builder, Arithmetic& arithmetic) : builder_(builder), arithmetic_(arithmetic) {}

  Pointer start(std::string name, DataType type = {}, ValueId valuesBelow = kNoValue);
  Pointer advance(Pointer pointer, Integer offset, OriginId origin);
  Pointer merge(ValueId condition, const Pointer& ifTrue, const Pointer& ifFalse);

  /// Adds a sink for each offset of `pointer`, for the lanes where `mask` holds.
  void access(const Pointer& pointer, ValueId mask, OriginId maskOrigin);
  /// The same for the offsets that `pointer` has gained since it was `earlier`.
  void accessSince(const Pointer& earlier, Pointer pointer);

 private:
  /// An offset, the condition under which it was added, and the mask.
  using Key = std::tuple<ValueId, ValueId, ValueId>;

  /// Whether `key` has a sink on a path that includes the current one.
  bool isJudged(const Key& key) const;

  Builder& builder_;
  Arithmetic& arithmetic_;
  std::map<Key, std::set<GuardId>> judged_;
};

}  // namespace widthlint::triton
