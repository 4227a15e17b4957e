#pragma once

#include <set>

#include "checks/frontend/triton/Tensors.h"

namespace widthlint::triton {

/// Whether `value` is computed from something that a kernel loads.
bool isLoadedData(const Program& program, ValueId value);

/// Pointer arithmetic in kernels. Pointers are 64-bit, so each offset is judged on its own:
/// `p + a + b` has two sinks, and `p + (a + b)` one.
class Memory {
 public:
  Memory(Builder& builder, Arithmetic& arithmetic, Tensors& tensors)
      : builder_(builder), arithmetic_(arithmetic), tensors_(tensors) {}

  Pointer start(std::string name, DataType type = {}, ValueId valuesBelow = kNoValue);
  Pointer advance(Pointer pointer, Integer offset, OriginId origin);
  Pointer merge(ValueId condition, const Pointer& ifTrue, const Pointer& ifFalse);

  /// Adds a sink for each offset of `pointer`, for the lanes where `mask` holds.
  void access(const Pointer& pointer, ValueId mask, OriginId maskOrigin,
              Direction direction = Direction::Unknown);
  /// The same for the offsets that `pointer` has gained since it was `earlier`.
  void accessSince(const Pointer& earlier, Pointer pointer);

  /// Marks the accesses to buffers whose elements go into some other address.
  static void markIndexTables(Program& program);
  /// The name of an element that is loaded from `buffer`.
  static std::string elementOf(const std::string& buffer) { return buffer + "[...]"; }

 private:
  /// An offset, the condition under which it was added, and the mask.
  using Key = std::tuple<ValueId, ValueId, ValueId>;

  /// The number that `id` would be if nothing on the way to it were narrow.
  ValueId exact(ValueId id, unsigned& budget);
  /// Whether `key` has a sink on a path that includes the current one.
  bool isJudged(const Key& key) const;

  Builder& builder_;
  Arithmetic& arithmetic_;
  Tensors& tensors_;
  std::map<Key, std::set<GuardId>> judged_;
};

}  // namespace widthlint::triton
