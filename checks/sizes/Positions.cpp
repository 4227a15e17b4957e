#include "checks/sizes/Positions.h"

#include "checks/analysis/Interval.h"
#include "checks/model/Traversal.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// A test of a smaller entry may only choose between two valid paths.
constexpr Int kLeastFarPosition = powerOfTwo(30);

/// The ideal range of values, over both ways of each selection.
class Estimate {
 public:
  Estimate(const Program& program, llvm::function_ref<Interval(ValueId)> ofInput)
      : program_(program), ofInput_(ofInput) {}

  Interval operator[](ValueId root) {
    traversal_.visit(
        root, [&](ValueId id) { return !program_[id].type.isBool(); },
        [&](ValueId id) {
          const Value& value = program_[id];
          std::array<Interval, 3> operands{Interval::point(value.low)};
          if (value.op == Op::Input) operands[0] = ofInput_(id);
          for (const auto [index, used] : llvm::enumerate(operandsOf(value)))
            operands[index] = ranges_.lookup_or(used, Interval::of(kBool));
          ranges_[id] = resultRange(value.op == Op::Convert ? Op::Copy : value.op, value.type,
                                    operands[0], operands[1], operands[2]);
        });
    return ranges_.lookup_or(root, Interval::of(kBool));
  }

 private:
  const Program& program_;
  llvm::function_ref<Interval(ValueId)> ofInput_;
  Traversal traversal_{program_.values};
  llvm::DenseMap<ValueId, Interval> ranges_;
};

bool isAddedToBlockIndex(const Program& program, ValueId root, ValueId input) {
  return dependsOn(program.values, root, [&](ValueId id) {
    if (program[id].op != Op::Add) return false;
    ValueId own = program.skipConversions(program[id].operands[0]);
    ValueId other = program.skipConversions(program[id].operands[1]);
    if (other == input) std::swap(own, other);
    return own == input && program[other].op == Op::Input &&
           program[other].kind == InputKind::BlockIndex;
  });
}

}  // namespace

bool passesEndOfAxis(const Roles& roles, const std::map<ValueId, Int>& sizes, ValueId grown) {
  const Structure& structure = roles.structure();
  const Program& program = structure.program();
  if (!structure.isTested(grown)) return false;
  const auto inFirstBlock = [&](ValueId input) {
    if (const auto size = sizes.find(input); size != sizes.end())
      return Interval::point(size->second);
    return Interval::point(
        isCoordinate(program[input].kind) ? 0 : roles[input].magnitudes.at(Scale::Small));
  };
  // A table's entry may stand in for the size that it walks, which the call then leaves small.
  const bool isEntry = program[grown].kind == InputKind::Table;
  const auto atMost = [&](ValueId input) {
    if (isEntry) return Interval{0, roles[input].magnitudes.most};
    const auto size = sizes.find(input);
    const Magnitudes& magnitudes = roles[input].magnitudes;
    // An offset drags the size along that it is tested against, but only as far as that goes.
    return Interval{0, size == sizes.end() ? magnitudes.at(Scale::Large)
                                           : std::min(size->second, magnitudes.most)};
  };
  Estimate position(program, inFirstBlock);
  Estimate end(program, atMost);
  const auto isGrown = [&](ValueId id) { return id == grown; };
  return llvm::any_of(structure.tests(), [&](const Bound& test) {
    const Int reached = position[test.position].high;
    return reached >= end[test.size].high + Int{test.isInclusive} &&
           (isEntry
                ? reached >= kLeastFarPosition && dependsOn(program.values, test.position, isGrown)
                : isAddedToBlockIndex(program, test.position, grown));
  });
}

}  // namespace widthlint
