#include "checks/analysis/Problem.h"

#include "checks/analysis/Hashes.h"
#include "checks/model/Differences.h"

namespace widthlint {

Problem::Problem(const Program& program, ValueId subject)
    : program_(program), subjectValue_(subject) {
  terms_.reserve(kUsualTerms);
  constant(0);
  subject_ = termFor(subject, {Reading::Subject, true});
}

void Problem::require(Condition condition) {
  const Value& value = program_[condition.value];
  if (value.op == Op::Copy || value.op == Op::Not)
    return require({value.operands[0], condition.holds == (value.op == Op::Copy)});
  if (value.op == (condition.holds ? Op::And : Op::Or)) {
    require({value.operands[0], condition.holds});
    return require({value.operands[1], condition.holds});
  }
  restrict(termFor(condition.value, {Reading::Machine, true}), Interval::point(condition.holds));
}

std::vector<bool> Problem::coneOf(TermId root) const {
  std::vector<bool> cone(terms_.size());
  cone[root] = true;
  for (TermId id = root + 1; id-- > 0;)
    for (unsigned index = 0; cone[id] && index < terms_[id].arity(); ++index)
      cone[terms_[id].operands[index]] = true;
  return cone;
}

TermId Problem::termFor(ValueId id, Context context) {
  const Value& value = program_[id];
  if (value.op == Op::Constant) return constant(value.low);
  if (value.op == Op::Input) context = kOfInputs;
  if (value.isBoundsTest) context.reading = Reading::Ideal;
  const uint32_t key = keyOf(id, context);
  if (const auto found = built_.find(key); found != built_.end()) return found->second;

  TermId term = build(id, context);
  if (isWideHashProduct(program_.values, value)) term = make(Op::Convert, kUInt64, term);
  if (program_.isTruncation(id) && (id != subjectValue_ || context.reading != Reading::Subject))
    term = whole(id, term, context);
  const bool cannotWrap = value.type.isWide() || !passesLowBits(program_, id, 0);
  if (context.certain && cannotWrap && !program_.isTruncation(id) &&
      (context.reading != Reading::Ideal || value.type.isWide()))
    restrict(term, {leastIdealOf(value), value.type.max()});
  if (!value.name.empty()) named_.emplace_back(id, term);
  return built_[key] = term;
}

std::optional<TermId> Problem::find(ValueId id) const {
  if (id >= program_.values.size()) return std::nullopt;
  const auto in = [&](Context context) -> std::optional<TermId> {
    const auto found = built_.find(keyOf(id, context));
    return found == built_.end() ? std::nullopt : std::optional(found->second);
  };
  if (program_[id].op == Op::Input) return in(kOfInputs);
  for (const Reading reading : {Reading::Subject, Reading::Ideal, Reading::Machine})
    for (const bool certain : {false, true})
      if (const std::optional<TermId> term = in({reading, certain})) return term;
  return std::nullopt;
}

TermId Problem::build(ValueId id, Context context) {
  const Value& value = program_[id];
  if (value.op == Op::Input) {
    terms_.push_back({Op::Input, value.type, {}, {value.low, value.high}, id});
    return static_cast<TermId>(terms_.size() - 1);
  }
  std::array<TermId, 3> operands{};
  for (unsigned index = 0; index < operandCount(value.op); ++index)
    operands[index] = operandTerm(id, index, context);
  const auto [a, b, c] = operands;
  const IntType type = value.type;
  switch (value.op) {
    case Op::Copy: return a;
    case Op::Convert: {
      // What wrapped to a negative number is huge as an unsigned 64-bit one.
      const bool mayTurnHuge = type == kUInt64 && terms_[a].op == Op::Convert;
      return mayTurnHuge && terms_[a].type.isSigned ? make(Op::Convert, type, a) : a;
    }
    case Op::Counter: return make(Op::Add, type, a, make(Op::Mul, type, b, c));
    case Op::Shl: return make(Op::Mul, type, a, make(Op::Shl, type, constant(1), b));
    case Op::Min:
    case Op::Max: return make(value.op, type, a, b, make(Op::LessEqual, kBool, a, b));
    case Op::Div:
    case Op::Rem:
      if (context.certain) restrict(make(Op::NotEqual, kBool, b, constant(0)), Interval::point(1));
      [[fallthrough]];
    default: return make(value.op, type, a, b, c);
  }
}

TermId Problem::operandTerm(ValueId id, unsigned index, Context context) {
  const Value& value = program_[id];
  const ValueId operand = value.operands[index];
  const bool isLogic = value.type.isBool() && (value.op == Op::And || value.op == Op::Or);
  if (isLogic || (value.op == Op::Select && index > 0)) context.certain = false;
  const bool mayMask = !isLogic && (value.op == Op::And || value.op == Op::Rem);
  const bool isMasked = mayMask && index == maskedOperand(program_, id);
  if (isMasked || (program_[operand].mixing != Mixing::None && reducesHash(program_, id, index)))
    context = {Reading::Machine, false};
  const TermId term = termFor(operand, context);
  // In `size + (-pad)`, the huge number that the negation converts to stands for itself.
  if (value.op == Op::Add && terms_[term].op == Op::Convert && terms_[term].type == kUInt64 &&
      terms_[terms_[term].operands[0]].op == Op::Convert)
    return terms_[term].operands[0];
  if (program_[operand].type == kUInt64 && !takesNegative(value)) {
    if (context.certain) restrict(term, Interval::atLeast(0));
    if (isMasked && program_[program_.skipCopies(operand)].op == Op::Sub)
      return make(Op::Convert, kUInt64, term);
  }
  if (passesLowBits(program_, id, index)) return term;
  return whole(program_.skipCopies(operand), term, context);
}

/// The number that an operation sees when it reads all of `id`.
TermId Problem::whole(ValueId id, TermId term, Context context) {
  if (!canWrap(program_, id) || context.reading == Reading::Ideal) return term;
  const IntType type = program_[id].type;
  if (context.reading == Reading::Machine)
    return trusted_.contains(id) ? term : make(Op::Convert, type, term);
  if (context.certain) {
    trusted_.insert(id);
    restrict(term, Interval::of(type));
  }
  return term;
}

TermId Problem::make(Op op, IntType type, TermId a, TermId b, TermId c) {
  Term term{op, type, {a, b, c}};
  const auto isConstant = [&](TermId id) { return terms_[id].op == Op::Constant; };
  if (op == Op::Convert && terms_[a].op == Op::Convert && terms_[a].type == type) return a;
  if (isConstant(a) && isConstant(b) && isConstant(c)) {
    const Interval result =
        resultRange(op, type, terms_[a].range, terms_[b].range, terms_[c].range);
    if (result.isPoint()) return constant(result.low);
  }
  if ((op == Op::Add || op == Op::Mul) && a > b) std::swap(term.operands[0], term.operands[1]);
  return intern(term, 0);
}

TermId Problem::constant(Int value) {
  return intern({Op::Constant, kInt64, {}, Interval::point(value)}, value);
}

TermId Problem::intern(Term term, Int constant) {
  const uint8_t bits = term.op == Op::Convert ? term.type.bits * 2 + term.type.isSigned
                                              : static_cast<int>(term.type.isBool());
  const auto [a, b, c] = term.operands;
  const Key key{static_cast<unsigned>(term.op) << 8 | bits,
                uint64_t{a} << 32 | b | static_cast<uint64_t>(constant),
                c | static_cast<uint64_t>(constant >> 64)};
  const auto [entry, isNew] = interned_.try_emplace(key, static_cast<TermId>(terms_.size()));
  if (isNew) terms_.push_back(term);
  return entry->second;
}

}  // namespace widthlint
