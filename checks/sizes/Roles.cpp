#include "checks/sizes/Roles.h"

#include <algorithm>

#include "checks/analysis/Interval.h"
#include "checks/model/Traversal.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint {
namespace {

/// A factor that cannot pass this is an element's size or a vector's width, and no row's length.
constexpr Int kMostOfSmallFactor = 256;

struct Makeup {
  bool varies = false;
  bool mayBeLength = false;
};

std::vector<Makeup> makeupsOf(const Program& program, NameTable& names) {
  std::vector<Makeup> makeups(program.values.size());
  Traversal traversal(program.values);
  for (ValueId root = 0; root < makeups.size(); ++root) {
    traversal.visit(root, [&](ValueId id) {
      const Value& value = program[id];
      Makeup& makeup = makeups[id];
      if (value.op == Op::Input) {
        makeup.varies = isPosition(value.kind);
        makeup.mayBeLength = value.kind <= InputKind::Stride && !value.type.isBool();
      }
      for (const ValueId operand : operandsOf(value)) {
        makeup.varies |= makeups[operand].varies;
        makeup.mayBeLength |= makeups[operand].mayBeLength && !value.type.isBool();
      }
      if (makeup.mayBeLength && !makeup.varies && !value.name.empty())
        makeup.mayBeLength = names[value.name].typical.value_or(kInfinity) > kMostOfSmallFactor;
    });
  }
  return makeups;
}

/// Marks `root` and the terms that it sums.
void markTerms(const Program& program, ValueId root, std::vector<bool>& marks) {
  std::vector<ValueId> pending{root};
  while (!pending.empty()) {
    const ValueId id = pending.back();
    pending.pop_back();
    if (marks[id]) continue;
    marks[id] = true;
    const auto [a, b, c] = program[id].operands;
    switch (program[id].op) {
      case Op::Copy:
      case Op::Convert:
      case Op::Sub: pending.push_back(a); break;
      case Op::Add:
      case Op::Counter: pending.insert(pending.end(), {a, b}); break;
      case Op::Select: pending.insert(pending.end(), {b, c}); break;
      default: break;
    }
  }
}

bool isElementCount(const Program& program, ValueId id, NameTable& names) {
  for (;; id = program[id].operands[0]) {
    const Value& value = program[id];
    if (!value.name.empty() && names[value.name].mayBeLarge) return true;
    if (value.op != Op::Copy && value.op != Op::Convert)
      return value.op == Op::Input && value.kind == InputKind::Count;
  }
}

struct Bound {
  ValueId position;
  ValueId size;
};

std::vector<Bound> boundsOf(const Program& program, const std::vector<Makeup>& makeups) {
  std::vector<Bound> bounds;
  for (const Value& value : program.values) {
    const auto [a, b, unused] = value.operands;
    if (isOrdering(value.op) && makeups[a].varies != makeups[b].varies)
      bounds.push_back(makeups[a].varies ? Bound{a, b} : Bound{b, a});
  }
  return bounds;
}

struct Axis {
  std::string_view tensor;
  int depth = 0;  ///< Greater for an axis further inside.
};

/// For an input such as `x.size(1)` or `x.shape[1]`.
std::optional<Axis> axisOf(const Value& input) {
  constexpr int kMostAxes = 64;
  const llvm::StringRef name = input.name;
  const size_t open = name.find_last_of("([");
  int axis = 0;
  if (input.op != Op::Input || open == llvm::StringRef::npos ||
      name.slice(open + 1, name.size() - 1).getAsInteger(10, axis))
    return std::nullopt;
  const llvm::StringRef tensor = name.take_front(open);
  // ggml counts its axes from the inside.
  if (tensor.ends_with(".ne")) return Axis{tensor, kMostAxes - axis};
  if (input.kind != InputKind::Dimension && !tensor.ends_with(".shape")) return std::nullopt;
  return Axis{tensor, axis < 0 ? kMostAxes + axis : axis};
}

}  // namespace

bool Roles::leavesOutInnerAxis(ValueId id) const {
  std::optional<Axis> innermost;
  const bool usesOthers = dependsOn(program_.values, id, [&](ValueId used) {
    if (program_[used].op != Op::Input) return false;
    const std::optional<Axis> axis = axisOf(program_[used]);
    if (!axis || (innermost && innermost->tensor != axis->tensor)) return true;
    if (!innermost || innermost->depth < axis->depth) innermost = axis;
    return false;
  });
  return !usesOthers && innermost && innermost->depth < innermostAxes_.at(innermost->tensor);
}

bool Roles::isRowStride(ValueId id) const {
  const Value& input = program_[program_.sourceOf(id)];
  const llvm::StringRef name = input.name;
  if (input.op != Op::Input || input.kind != InputKind::Stride || !name.ends_with(".stride(0)"))
    return false;
  const std::string tensor = name.rsplit('.').first.str();
  const auto sizes = innermostAxes_.find(tensor + ".size");
  const auto isFurtherAxis = [&](const Value& value) {
    llvm::StringRef other = value.name;
    return value.op == Op::Input && other.consume_front(tensor + ".stride(") && other != "0)" &&
           other != "1)";
  };
  return sizes != innermostAxes_.end() && sizes->second <= 1 &&
         std::ranges::none_of(program_.values, isFurtherAxis);
}

Roles::Roles(const Program& program, NameTable& names)
    : program_(program),
      countsRows_(program.values.size()),
      hasWideBound_(program.values.size()),
      hasNarrowBound_(program.values.size()) {
  for (const Value& value : program.values)
    if (const std::optional<Axis> axis = axisOf(value))
      innermostAxes_[axis->tensor] = std::max(innermostAxes_[axis->tensor], axis->depth);
  const std::vector<Makeup> makeups = makeupsOf(program, names);
  const std::vector<Bound> bounds = boundsOf(program, makeups);
  std::vector<bool> countsElements(program.values.size());
  for (const auto [position, size] : bounds) {
    const Value& source = program[program.sourceOf(size)];
    if (source.op == Op::Constant) continue;
    markTerms(program, position, source.type.isWide() ? hasWideBound_ : hasNarrowBound_);
    if (isElementCount(program, size, names)) markTerms(program, position, countsElements);
  }

  Traversal offsets(program.values);
  for (const Sink& sink : program.sinks) {
    if (sink.kind != SinkKind::Access) continue;
    offsets.visit(sink.value, [&](ValueId id) {
      if (program[id].op != Op::Mul) return;
      auto [row, length, unused] = program[id].operands;
      if (makeups[length].varies) std::swap(row, length);
      while (program[row].op == Op::Convert) row = program[row].operands[0];
      // In `i * rows * cols`, the first product is only the start of an offset.
      if (!program[row].name.empty() && makeups[row].varies && !makeups[length].varies &&
          makeups[length].mayBeLength && !countsElements[program.sourceOf(row)])
        markTerms(program, row, countsRows_);
    });
  }
  for (const auto [position, size] : bounds)
    if (countsRows_[program.sourceOf(position)]) markTerms(program, size, countsRows_);
}

}  // namespace widthlint
