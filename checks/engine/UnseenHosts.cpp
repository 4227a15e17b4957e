#include "checks/engine/UnseenHosts.h"

#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// A size this large breaks the call nearly by itself, and no product does.
constexpr Int kLeastLoneSize = Int{1} << 29;

bool uses(const Program& program, ValueId root, std::initializer_list<InputKind> kinds) {
  bool found = false;
  Traversal(program.values)
      .visit(
          root, [&](ValueId id) { return !program[id].type.isBool(); },
          [&](ValueId id) {
            found |= program[id].op == Op::Input && llvm::is_contained(kinds, program[id].kind);
          });
  return found;
}

/// A size times a position in the whole problem. Two sizes may both be a filter's.
bool spansAxes(const Program& program, ValueId id) {
  using enum InputKind;
  if (program[id].op != Op::Mul) return false;
  const auto scales = [&](ValueId size, ValueId other) {
    return uses(program, size, {Parameter, Dimension, Stride, Count}) &&
           uses(program, other, {BlockIndex, Table});
  };
  const auto [a, b, unused] = program[id].operands;
  return scales(a, b) || scales(b, a);
}

}  // namespace

void doubtWithoutHost(const Program& program, const Sample& sample, std::span<Candidate> faults) {
  if (llvm::any_of(program.launches, std::mem_fn(&Launch::visible))) return;
  for (Candidate& fault : faults) {
    std::vector<Reason>& reasons = fault.finding.reasons;
    if (llvm::none_of(reasons, [](const Reason& each) { return each.is(Why::OrdinarySizes); }))
      continue;
    const auto isProduct = [&](ValueId step) {
      return program[step].type.bits >= kInt32.bits && !uses(program, step, {InputKind::Unknown}) &&
             dependsOn(program.values, step, [&](ValueId id) { return spansAxes(program, id); });
    };
    const std::optional<BreakingSize>& size = fault.finding.breaksAt;
    const bool needsLoneSize = size && size->firstFailing >= kLeastLoneSize;
    if (needsLoneSize || llvm::none_of(fault.chain.narrow, isProduct))
      reasons.push_back(because(Why::UnfollowedGuard,
                                "its host, which as a rule limits such a value, is not read"));
    doubtBySample(sample, fault.finding);
  }
}

}  // namespace widthlint
