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

}  // namespace

bool passesEndOfAxis(const Roles& roles, const std::map<ValueId, Int>& sizes, ValueId grown) {
  const Structure& structure = roles.structure();
  const Program& program = structure.program();
  if (!structure.isTested(grown)) return false;
  const std::vector<Bound>& tests = structure.testsMovedBy(grown);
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
  return llvm::any_of(tests, [&](const Bound& test) {
    const Int reached = position[test.position].high;
    return (!isEntry || reached >= kLeastFarPosition) &&
           reached >= end[test.size].high + Int{test.isInclusive};
  });
}

}  // namespace widthlint
