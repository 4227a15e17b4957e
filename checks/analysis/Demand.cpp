#include "checks/analysis/Demand.h"

#include <algorithm>
#include <set>

#include "checks/analysis/Hashes.h"
#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// As a count of low bits: more than any type has, so all are needed.
constexpr unsigned kWholeNumber = 128;

unsigned bitLength(Int value) {
  unsigned length = 0;
  for (; value > 0; value >>= 1) ++length;
  return length;
}

/// How often a walk has reached each value, for each demand on it. Nearly all values meet only the
/// two usual demands, and a large dispatcher has millions of visits, so those need no hashing.
class Routes {
 public:
  uint8_t& to(ValueId id, unsigned bits, bool masked) {
    if (masked || (bits != kWholeNumber && bits != kInt32.bits))
      return unusual_[uint64_t{id} << 9 | bits << 1 | unsigned{masked}];
    // Operands come before their users, so the root nearly always sets the size.
    if (id >= usual_.size()) usual_.resize(id + 1);
    return usual_[id][bits == kWholeNumber];
  }

 private:
  std::vector<std::array<uint8_t, 2>> usual_;
  llvm::DenseMap<uint64_t, uint8_t> unusual_;
};

class DemandWalk {
 public:
  explicit DemandWalk(const Program& program, const llvm::BitVector* mayGoWrong = nullptr)
      : program_(program), mayGoWrong_(mayGoWrong) {}

  /// `bits` of the value's low bits matter; `masked` if a mask discards the rest on purpose.
  void need(ValueId id, unsigned bits, bool masked) {
    if (mayGoWrong_ && !(*mayGoWrong_)[id]) return;
    const Value& value = program_[id];
    if (value.isBoundsTest) return;
    if (!mayGoWrong_ && !masked && program_.unsolved.contains(id)) unsolved_.insert(id);
    if (isLeaf(value.op)) return;
    // Past a few routes to one value, it is examined once more with no condition at all.
    constexpr unsigned kMostRoutes = 3;
    uint8_t& routes = routes_.to(id, bits, masked);
    if (routes > kMostRoutes) return;
    visited_ += routes == 0;
    std::vector<Condition> saved;
    const bool forget = ++routes > kMostRoutes;
    if (forget) saved.swap(conditions_);
    if (conditions_.empty()) routes = kMostRoutes + 1;

    const bool needsWhole = bits > value.type.bits || (program_.isTruncation(id) && !masked);
    needOperands(id, std::min<unsigned>(bits, value.type.bits), masked && !needsWhole, bits);
    if (needsWhole && canWrap(program_, id)) found_.push_back({id, conditions_});
    if (forget) conditions_ = std::move(saved);
  }

  size_t visited() const { return visited_; }
  std::vector<Obligation> take() { return std::move(found_); }
  const std::set<ValueId>& unsolved() const { return unsolved_; }

 private:
  void needOperands(ValueId id, unsigned lowBits, bool masked, unsigned bits) {
    const Value& value = program_[id];
    const auto [a, b, c] = value.operands;
    if (value.op == Op::Copy) return need(a, bits, masked);
    if (value.op == Op::Select) {
      need(a, kWholeNumber, false);
      for (const bool holds : {true, false}) {
        conditions_.push_back({a, holds});
        need(holds ? b : c, masked ? lowBits : kWholeNumber, masked);
        conditions_.pop_back();
      }
      return;
    }
    const std::optional<unsigned> reduced = maskedOperand(program_, id);
    for (unsigned index = 0; index < operandCount(value.op); ++index) {
      if (reducesHash(program_, id, index)) continue;
      const ValueId operand = value.operands[index];
      const bool isLowBitsOnly = masked
                                     ? value.op == Op::Convert || passesLowBits(program_, id, index)
                                     : value.type.isNarrow() && passesLowBits(program_, id, index);
      const bool shortCircuits = index == 1 && value.type.isBool() && !isComparison(value.op);
      if (shortCircuits) conditions_.push_back({a, value.op == Op::And});
      if (index == reduced)
        need(operand, maskBits(id, value.operands[1 - index]), true);
      else
        need(operand, isLowBitsOnly ? lowBits : kWholeNumber, masked && isLowBitsOnly);
      if (shortCircuits) conditions_.pop_back();
    }
  }

  unsigned maskBits(ValueId id, ValueId mask) const {
    const std::optional<Int> known = program_.constantOf(mask);
    if (!known) return program_[id].type.bits;
    return bitLength(program_[id].op == Op::Rem ? *known - 1 : *known);
  }

  const Program& program_;
  const llvm::BitVector* mayGoWrong_;
  Routes routes_;
  size_t visited_ = 0;
  std::vector<Condition> conditions_;
  std::vector<Obligation> found_;
  std::set<ValueId> unsolved_;
};

}  // namespace

std::optional<unsigned> maskedOperand(const Program& program, ValueId id) {
  const Value& value = program[id];
  if (value.type.isBool() || (value.op != Op::And && value.op != Op::Rem)) return std::nullopt;
  const std::optional<Int> left = program.constantOf(value.operands[0]);
  const std::optional<Int> right = program.constantOf(value.operands[1]);
  if (value.op == Op::Rem) {
    const bool isPowerOfTwo = right > 0 && (*right & (*right - 1)) == 0;
    return isPowerOfTwo && !value.type.isSigned ? std::optional(0U) : std::nullopt;
  }
  if (left.value_or(0) < 0 || right.value_or(0) < 0) return std::nullopt;
  return left ? 1 : 0;
}

std::vector<ValueId> arithmeticOf(const Program& program, ValueId id) {
  std::vector<ValueId> parts;
  llvm::DenseSet<ValueId> reached{id};
  Traversal(program.values)
      .visit(
          id,
          [&](ValueId part) {
            if (!reached.contains(part)) return false;
            for (unsigned index = 0; index < operandCount(program[part].op); ++index)
              if (passesLowBits(program, part, index))
                reached.insert(program[part].operands[index]);
            return true;
          },
          [&](ValueId part) { parts.push_back(part); });
  return parts;
}

std::vector<Obligation> obligationsOf(const Program& program, ValueId root, size_t* work,
                                      const llvm::BitVector* mayGoWrong) {
  DemandWalk walk(program, mayGoWrong);
  walk.need(root, kWholeNumber, false);
  if (work) *work += walk.visited();
  return walk.take();
}

std::vector<Sink> unsolvedUpdates(const Program& program) {
  std::vector<Sink> updates;
  if (program.unsolved.empty()) return updates;
  DemandWalk walk(program);
  std::set<ValueId> done;
  for (const Sink& sink : program.sinks) {
    if (!sink.isOpen || sink.kind == SinkKind::Size || sink.kind == SinkKind::Divisor) continue;
    walk.need(sink.value, kWholeNumber, false);
    while (done.size() < walk.unsolved().size()) {
      for (const ValueId variable : std::set(walk.unsolved())) {
        if (!done.insert(variable).second) continue;
        const auto [next, backEdge] = program.unsolved.at(variable);
        updates.push_back({SinkKind::Access, next, sink.origin, sink.elementSize,
                           sink.kind == SinkKind::Access ? sink.target : "", 0, kNoValue, backEdge,
                           sink.launch});
        walk.need(next, kWholeNumber, false);
      }
    }
  }
  return updates;
}

}  // namespace widthlint
