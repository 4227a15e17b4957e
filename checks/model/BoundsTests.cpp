#include "checks/model/BoundsTests.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

class BoundsTestFinder {
 public:
  explicit BoundsTestFinder(Program& program) : program_(program), varies_(program.values.size()) {
    for (const Value& value : program.values) hadSinks_.push_back(value.isBoundsTest);
    Traversal traversal(program.values);
    for (ValueId root = 0; root < varies_.size(); ++root) {
      traversal.visit(root, [&](ValueId id) {
        const Value& value = program[id];
        varies_[id] = value.op == Op::Input && isCoordinate(value.kind);
        for (const ValueId operand : operandsOf(value))
          varies_[id] = varies_[id] || varies_[operand];
      });
    }
  }

  /// `at.guard` grows along a conjunction, whose later terms only run if the earlier ones hold.
  void scan(ValueId condition, bool holds, Sink& at) {
    if (condition >= varies_.size() || !varies_[condition]) return;
    const Op op = program_[condition].op;
    const auto operands = program_[condition].operands;
    if (op == Op::Copy) return scan(operands[0], holds, at);
    if (op == Op::Not) return scan(operands[0], !holds, at);
    if (op == (holds ? Op::And : Op::Or)) {
      scan(operands[0], holds, at);
      program_.guards.push_back({at.guard, withPolarity(operands[0], holds), at.origin,
                                 program_.guards[at.guard].depth + 1});
      at.guard = static_cast<GuardId>(program_.guards.size() - 1);
      return scan(operands[1], holds, at);
    }
    if (!isOrdering(op) || hadSinks_[condition]) return;
    program_.values[condition].isBoundsTest = true;
    Sink sink = at;
    sink.context = withPolarity(condition, holds);
    if (program_[condition].origin != kNoOrigin) sink.origin = program_[condition].origin;
    for (const ValueId side : {operands[0], operands[1]}) {
      sink.value = side;
      if (program_[side].op != Op::Constant) program_.sinks.push_back(sink);
    }
  }

 private:
  ValueId withPolarity(ValueId condition, bool holds) {
    if (holds) return condition;
    program_.values.push_back(
        {.op = Op::Not, .type = kBool, .operands = {condition, kNoValue, kNoValue}});
    return static_cast<ValueId>(program_.values.size() - 1);
  }

  Program& program_;
  std::vector<bool> varies_;
  std::vector<bool> hadSinks_;
};

}  // namespace

void addBoundsTests(Program& program, std::span<const LaunchId> launchOfGuard) {
  // The first access under a guard stands for all of them.
  constexpr size_t kNone = SIZE_MAX;
  std::vector<size_t> accessUnder(program.guards.size(), kNone);
  for (size_t index = 0; index < program.sinks.size(); ++index) {
    if (program.sinks[index].kind != SinkKind::Access) continue;
    for (GuardId id = program.sinks[index].guard; id != kAlways && accessUnder[id] == kNone;
         id = program.guards[id].parent)
      accessUnder[id] = index;
  }
  BoundsTestFinder finder(program);
  for (GuardId id = 0; id < accessUnder.size(); ++id) {
    const Guard guard = program.guards[id];
    if (accessUnder[id] == kNone || guard.origin == kNoOrigin) continue;
    Sink at{.kind = SinkKind::BoundsTest,
            .origin = guard.origin,
            .target = program.sinks[accessUnder[id]].target,
            .guard = guard.parent,
            .launch = launchOfGuard[id]};
    // On the host, a call may stand between the test and the access.
    if (at.launch != kOnHost) at.callsBefore = program.sinks[accessUnder[id]].callsBefore;
    finder.scan(guard.condition, true, at);
  }
}

}  // namespace widthlint
