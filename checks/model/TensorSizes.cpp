#include "checks/model/TensorSizes.h"

#include "checks/model/Traversal.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint {
namespace {

constexpr const char* kOtherSizesPart = "other_sizes()";

std::string prefixOf(InputKind kind) { return kind == InputKind::Stride ? "stride(" : "size("; }

/// By position; those that are picked at run time come last.
using Axes = std::map<std::pair<bool, Int>, ValueId>;

Axes axesOf(const Program& program, SnapshotId tensor, InputKind kind) {
  Axes axes;
  for (const auto& [key, part] : program.snapshots[tensor].parts) {
    llvm::StringRef axis = key;
    if (!axis.consume_front(prefixOf(kind))) continue;
    const bool isVariable = axis.consume_front("#");
    if (const std::optional<Int> position = parseInt(axis.drop_back()))
      axes[{isVariable, *position}] = program.snapshots[part].number;
  }
  return axes;
}

ValueId numberOf(const Program& program, SnapshotId tensor, const char* key) {
  const auto& parts = program.snapshots[tensor].parts;
  const auto part = parts.find(key);
  return part == parts.end() ? kNoValue : program.snapshots[part->second].number;
}

/// A front end that relates a tensor's sizes by itself has made them no inputs.
bool isOpen(const Program& program, ValueId size) {
  return size != kNoValue && (program[size].op == Op::Input || program[size].isRelatedSize);
}

void define(Builder& builder, ValueId size, ValueId value) {
  if (dependsOn(builder.program().values, value, [&](ValueId id) { return id == size; })) return;
  builder.define(size, value);
  builder.edit(size).isRelatedSize = true;
}

void defineCount(Builder& builder, SnapshotId tensor, const Axes& dimensions) {
  const ValueId count = numberOf(builder.program(), tensor, kCountPart);
  if (!isOpen(builder.program(), count) || !builder.typeOf(count).isWide()) return;
  ValueId product = kNoValue;
  for (const auto& [axis, dimension] : dimensions) {
    // An axis that is picked at run time may be one of the others.
    if (axis.first && product != kNoValue) break;
    product =
        product == kNoValue ? dimension : builder.binaryIn(kInt64, Op::Mul, product, dimension);
  }
  if (product == kNoValue) return;
  ValueId rest = numberOf(builder.program(), tensor, kOtherSizesPart);
  if (rest == kNoValue) {
    const std::string& name = builder.program().snapshots[tensor].name;
    rest = builder.input(InputKind::Count, (name.empty() ? "" : name + ".") + "other_sizes", kInt64,
                         kNoOrigin, 1, kInt64.max());
    builder.setPart(tensor, kOtherSizesPart, builder.addSnapshot({.number = rest}));
  }
  define(builder, count, builder.binaryIn(kInt64, Op::Mul, product, rest));
}

void defineLastOffset(Builder& builder, SnapshotId tensor, const Axes& dimensions) {
  const ValueId lastOffset = numberOf(builder.program(), tensor, kLastOffsetPart);
  const Axes strides = axesOf(builder.program(), tensor, InputKind::Stride);
  if (!isOpen(builder.program(), lastOffset) || strides.empty()) return;
  const auto wide = [&](Op op, ValueId a, ValueId b) { return builder.binaryIn(kInt64, op, a, b); };
  ValueId last = builder.constant(0, kInt64);
  for (const auto& [axis, stride] : strides)
    if (const auto size = dimensions.find(axis); size != dimensions.end())
      last = wide(Op::Add, last,
                  wide(Op::Mul, wide(Op::Sub, size->second, builder.constant(1, kInt64)), stride));
  // The stride of an axis of size 1 is never used, so it may as well be taken to fit.
  for (const auto& [axis, stride] : strides) last = wide(Op::Max, last, stride);
  define(builder, lastOffset, last);
}

}  // namespace

std::string axisPart(InputKind kind, Int axis) { return prefixOf(kind) + toString(axis) + ")"; }

std::string variableAxisPart(InputKind kind, ValueId axis) {
  return prefixOf(kind) + "#" + std::to_string(axis) + ")";
}

void relateSizes(Builder& builder, SnapshotId tensor) {
  const Axes dimensions = axesOf(builder.program(), tensor, InputKind::Dimension);
  defineCount(builder, tensor, dimensions);
  defineLastOffset(builder, tensor, dimensions);
}

}  // namespace widthlint
