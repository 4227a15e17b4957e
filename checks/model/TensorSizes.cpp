#include "checks/model/TensorSizes.h"

#include <set>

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

/// The axes from `first` up to `end`. Each is a value and a constant that is added to it.
struct Run {
  using Place = std::pair<ValueId, Int>;
  Place first;
  Place end;
  ValueId product = kNoValue;

  bool endsBefore(const Run& other) const {
    return end.first == other.first.first && end.second <= other.first.second;
  }
};

Run::Place placeOf(const Program& program, ValueId id) {
  id = program.sourceOf(id);
  if (const std::optional<Int> known = program.constantOf(id)) return {kNoValue, *known};
  const Value& value = program[id];
  if (value.op != Op::Add && value.op != Op::Sub) return {id, 0};
  const std::optional<Int> added = program.constantOf(program.sourceOf(value.operands[1]));
  if (!added) return {id, 0};
  const auto [base, offset] = placeOf(program, value.operands[0]);
  return {base, offset + (value.op == Op::Add ? *added : -*added)};
}

/// What a loop over `axis` has multiplied before it comes to `size`; see Recurrence.cpp.
ValueId earlierFactorsOf(const Program& program, ValueId size) {
  for (const auto& [variable, update] : program.unsolved) {
    const Value& top = program[variable];
    const Value& next = program[program.skipConversions(update.next)];
    if (top.op == Op::Mul && program[top.operands[1]].axis.measure == Measure::Sizes &&
        next.op == Op::Mul && program.skipConversions(next.operands[1]) == size)
      return top.operands[1];
  }
  return kNoValue;
}

Run runOf(Builder& builder, ValueId axis, ValueId size) {
  const Program& program = builder.program();
  const Run::Place place = placeOf(program, axis);
  const Run single{place, {place.first, place.second + 1}, size};
  if (place.first == kNoValue || place.second != 0) return single;
  const Value counter = program[place.first];
  if (counter.op != Op::Counter || program.constantOf(counter.operands[1]) != 1) return single;
  const auto loop = std::ranges::find(program.loops, counter.operands[2], &CountedLoop::iteration);
  if (loop == program.loops.end()) return single;
  const Value test = program[loop->test];
  if (test.op != Op::Less || program.sourceOf(test.operands[0]) != place.first) return single;
  const ValueId earlier = earlierFactorsOf(program, size);
  return {placeOf(program, counter.operands[0]), placeOf(program, test.operands[1]),
          earlier == kNoValue ? size : builder.binaryIn(kInt64, Op::Mul, earlier, size)};
}

/// An axis that is picked at run time may be one of the others, so only those count that are shown
/// to differ, as in `[0, dim)`, `dim` and `[dim + 1, rank)`.
std::vector<ValueId> distinctSizes(Builder& builder, const Axes& dimensions, AxisKeys keys) {
  std::vector<ValueId> sizes;
  std::vector<Run> runs;
  for (const auto& [axis, size] : dimensions) {
    if (!axis.first) {
      sizes.push_back(size);
    } else if (runs.size() == sizes.size()) {
      const Run run = keys == AxisKeys::AreValues
                          ? runOf(builder, static_cast<ValueId>(axis.second), size)
                          : Run{{size, 0}, {size, 1}, size};
      if (!std::ranges::all_of(runs, [&](const Run& other) {
            return run.endsBefore(other) || other.endsBefore(run);
          }))
        continue;
      runs.push_back(run);
      sizes.push_back(run.product);
    }
  }
  return sizes;
}

void defineCount(Builder& builder, SnapshotId tensor, const Axes& dimensions, AxisKeys keys) {
  const ValueId count = numberOf(builder.program(), tensor, kCountPart);
  if (!isOpen(builder.program(), count) || !builder.typeOf(count).isWide()) return;
  ValueId product = kNoValue;
  for (const ValueId size : distinctSizes(builder, dimensions, keys))
    product = product == kNoValue ? size : builder.binaryIn(kInt64, Op::Mul, product, size);
  if (product == kNoValue) return;
  ValueId rest = numberOf(builder.program(), tensor, kOtherSizesPart);
  if (rest == kNoValue) {
    const std::string& name = builder.program().snapshots[tensor].name;
    rest = builder.input(InputKind::Count, (name.empty() ? "" : name + ".") + "other_sizes", kInt64,
                         kNoOrigin, 1, kInt64.max());
    uint32_t number = builder[dimensions.begin()->second].axis.tensor;
    builder.markAxis(rest, number, Measure::Sizes, Axis::kAnywhere);
    builder.markAxis(count, number, Measure::Count, Axis::kAnywhere);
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

void relateSizes(Builder& builder, SnapshotId tensor, AxisKeys keys) {
  Axes dimensions = axesOf(builder.program(), tensor, InputKind::Dimension);
  // A caller that knows the rank lists each axis twice, once from the innermost.
  std::set<ValueId> fromOutermost;
  for (const auto& [axis, size] : dimensions)
    if (!axis.first && axis.second >= 0) fromOutermost.insert(builder.program().skipCopies(size));
  std::erase_if(dimensions, [&](const auto& entry) {
    const auto& [axis, size] = entry;
    return !axis.first && axis.second < 0 &&
           fromOutermost.contains(builder.program().skipCopies(size));
  });
  defineCount(builder, tensor, dimensions, keys);
  defineLastOffset(builder, tensor, dimensions);
}

}  // namespace widthlint
