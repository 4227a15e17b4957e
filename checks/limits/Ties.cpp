#include "checks/limits/Ties.h"

#include "llvm/ADT/STLExtras.h"

namespace widthlint::limits {
namespace {

class TieFinder {
 public:
  explicit TieFinder(Layout& layout)
      : layout_(layout),
        entry_(layout.entry()),
        program_(entry_.program()),
        structure_(entry_.structure()) {}

  std::vector<Tie> run() && {
    addTables();
    for (const Guard& guard : llvm::drop_begin(program_.guards))
      addEqualities(guard.condition, true);
    std::set<LaunchId> homes;
    for (const ValueId input : entry_.inputs())
      if (isStride(program_[input].axis.measure) && entry_.isRelevant(input))
        homes.insert(entry_.homeOf(input));
    for (const LaunchId launch : homes)
      for (const Address& address : layout_.rolesIn(launch).buffers().addresses())
        addAccess(address);
    addSiblings();
    addLengths();
    return std::move(ties_);
  }

 private:
  /// By position.
  using Axes = std::map<int, ValueId>;

  bool isSize(ValueId id) const {
    const Value& value = program_[id];
    return value.op == Op::Input && !isPosition(value.kind) && !entry_.isSwitch(id) &&
           value.kind != InputKind::Stride;
  }
  /// The code reads it for its own sake, and not only as a part of a stride.
  bool isRead(ValueId axis) const {
    const ValueId variable = entry_.inputNames().of(axis).variable;
    return variable != kNoValue && program_[variable].name != "_";
  }
  bool usesUnknown(ValueId root) const {
    return dependsOn(program_.values, root, [&](ValueId id) {
      return program_[id].op == Op::Input && program_[id].kind == InputKind::Unknown &&
             !program_[id].type.isBool();
    });
  }
  bool isLength(ValueId size) { return layout_.roleOf(size).meaning == Meaning::Length; }

  void addTables() {
    std::map<std::string_view, ValueId> first;
    for (const ValueId input : entry_.inputs())
      if (program_[input].kind == InputKind::Table && !program_[input].name.empty())
        ties_.push_back({input, first.try_emplace(program_[input].name, input).first->second});
  }

  void addEqualities(ValueId condition, bool holds) {
    const Value& test = program_[condition];
    const auto [a, b, unused] = test.operands;
    if (structure_.varies(condition) || !seen_.insert({condition, holds}).second) return;
    if (test.op == Op::Copy || test.op == Op::Not)
      return addEqualities(a, holds == (test.op == Op::Copy));
    if (test.op == (holds ? Op::And : Op::Or)) {
      addEqualities(a, holds);
      return addEqualities(b, holds);
    }
    if (test.op != (holds ? Op::Equal : Op::NotEqual)) return;
    const ValueId left = layout_.sourceOf(a);
    const ValueId right = layout_.sourceOf(b);
    if (program_[left].op == Op::Constant || program_[right].op == Op::Constant ||
        usesUnknown(left) || usesUnknown(right))
      return;
    if (isSize(left))
      ties_.push_back({left, right});
    else if (isSize(right))
      ties_.push_back({right, left});
  }

  /// The stride or gap that scales the addend, if it is a tensor's.
  ValueId strideOf(const Addend& addend) const {
    const Value& product = program_[addend.value];
    if (addend.times != kNoValue || product.op != Op::Mul) return kNoValue;
    ValueId factor = layout_.sourceOf(product.operands[product.operands[0] == addend.position]);
    if (program_[factor].op == Op::Add) factor = program_[factor].operands[1];
    return isStride(program_[factor].axis.measure) ? factor : kNoValue;
  }

  void addAccess(const Address& address) {
    std::multimap<int, ValueId> positions;
    std::vector<ValueId> unscaled;
    ValueId tensor = kNoValue;
    for (const Addend& addend : address.addends) {
      if (const ValueId stride = strideOf(addend); stride != kNoValue) {
        if (tensor != kNoValue && program_[tensor].axis.tensor != program_[stride].axis.tensor)
          return;
        tensor = stride;
        positions.emplace(program_[stride].axis.position, addend.position);
      } else {
        unscaled.push_back(addend.value);
      }
    }
    const Axes axes = tensor == kNoValue ? Axes() : entry_.axesOf(tensor);
    if (axes.empty()) return;
    if (unscaled.size() == 1 && !positions.contains(axes.rbegin()->first))
      positions.emplace(axes.rbegin()->first, unscaled.front());
    for (const auto [position, index] : positions)
      if (const auto axis = axes.find(position); axis != axes.end())
        addIndex(axis->second, program_.skipConversions(index), positions.count(position) == 1);
  }

  void addIndex(ValueId axis, ValueId index, bool isWholeIndex) {
    const Value& value = program_[index];
    for (const ValueId part : value.op == Op::Add ? operandsOf(value) : std::span(&index, 1))
      if (const ValueId entry = program_.skipConversions(part);
          program_[entry].op == Op::Input && program_[entry].kind == InputKind::Table)
        return ties_.push_back({entry, axis, -1});
    if (!isWholeIndex || isRead(axis) || indexed_.contains(axis)) return;
    const llvm::ArrayRef<Bound> bounds = structure_.boundsOf(index);
    const auto* bound = llvm::min_element(
        bounds, [](const Bound& a, const Bound& b) { return a.isOfLaunch < b.isOfLaunch; });
    if (bound == bounds.end() || structure_.varies(bound->size)) return;
    indexed_.insert(axis);
    ties_.push_back({axis, layout_.sourceOf(bound->size), bound->isInclusive});
  }

  /// A weight has as many axes as a matrix or an image that it multiplies, but no sequence.
  void addSiblings() {
    std::map<std::pair<size_t, uint32_t>, Axes> tensors;
    std::set<uint32_t> seen;
    for (const ValueId input : entry_.inputs())
      if (const uint32_t number = program_[input].axis.tensor;
          number != 0 && isSize(input) && seen.insert(number).second)
        if (Axes axes = entry_.axesOf(input); axes.size() > 1)
          tensors[{entry_.parameterOf(input), number}] = std::move(axes);
    std::vector<const Axes*> earlier;
    for (const Axes& axes : llvm::make_second_range(tensors)) {
      for (const Axes* model : llvm::reverse(earlier)) {
        if (model->rbegin()->first != axes.rbegin()->first) continue;
        const auto same = [&](int position) {
          return model->contains(position) ? model->at(position) : kNoValue;
        };
        const bool looksAlike = llvm::any_of(axes, [&](const auto& axis) {
          return same(axis.first) != kNoValue && isLength(axis.second) &&
                 isLength(same(axis.first));
        });
        for (const auto [position, axis] : axes)
          if (same(position) != kNoValue &&
              (looksAlike ||
               (!isRead(axis) && axes.rbegin()->first >= 2 && indexed_.insert(axis).second)))
            ties_.push_back({axis, same(position)});
      }
      earlier.push_back(&axes);
    }
  }

  void addLengths() {
    ValueId previous = kNoValue;
    std::set<uint32_t> tensors;
    for (const ValueId input : entry_.inputs())
      if (const uint32_t tensor = program_[input].axis.tensor;
          isSize(input) && isLength(input) && (tensor == 0 || tensors.insert(tensor).second))
        if (const ValueId other = std::exchange(previous, input); other != kNoValue)
          ties_.push_back({input, other});
  }

  Layout& layout_;
  const Entry& entry_;
  const Program& program_;
  const Structure& structure_;
  std::vector<Tie> ties_;
  std::set<std::pair<ValueId, bool>> seen_;
  std::set<ValueId> indexed_;  ///< The unread axes that have their tie.
};

}  // namespace

std::vector<Tie> tiesOf(Layout& layout) { return TieFinder(layout).run(); }

}  // namespace widthlint::limits
