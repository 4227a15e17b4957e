#include "checks/sizes/InputNames.h"

#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

/// These bound the walk from a variable back to its inputs, and can only lose a name.
constexpr int kMostCopies = 16;
constexpr int kMostSelections = 4;
/// Each doubles the number of layouts.
constexpr size_t kMostLayoutTests = 6;

bool passesOn(const Value& value) { return value.op == Op::Copy || value.op == Op::Convert; }

}  // namespace

InputNames::InputNames(const Program& program, NameTable& names)
    : program_(program), names_(names) {
  // A variable that is assigned in a branch comes before the selection that merges the branches.
  for (auto id = static_cast<ValueId>(program.values.size()); id-- > 0;) {
    const Value& value = program[id];
    if (value.type.isBool() || (value.name.empty() && value.op != Op::Select)) continue;
    if (!inArms_.contains(id)) add(id, {}, nullptr, kMostSelections);
  }
  for (const auto& [input, facts] : facts_)
    for (const Words& words : facts.words)
      if (words.test != kNoValue && llvm::any_of(facts.words, [&](const Words& other) {
            return other.test != kNoValue &&
                   (other.facts != words.facts || other.fixed != words.fixed);
          }))
        layoutTests_.push_back(words.test);
  std::ranges::sort(layoutTests_);
  layoutTests_.erase(llvm::unique(layoutTests_), layoutTests_.end());
  layoutTests_.resize(std::min(layoutTests_.size(), kMostLayoutTests));
}

/// Of several names on the way to an input, the nearest one counts.
void InputNames::add(ValueId id, Words words, const NameFacts* named, int selections) {
  ValueId variable = kNoValue;
  for (int copies = 0; copies < kMostCopies; ++copies, id = program_[id].operands[0]) {
    const Value& value = program_[id];
    if (!value.name.empty()) {
      if (value.op == Op::Copy) variable = id;
      const NameFacts& own = names_[value.name];
      // A callee's `x.size(2)`, once it is linked to the caller's axis, is no variable.
      const bool isAccessor = value.op == Op::Copy && value.name.ends_with(')');
      if (own.words && value.axis.measure == Measure::None && !isAccessor) words.facts = own.words;
      if (own.fixed) words.fixed = own.fixed;
      if (own.typical || own.isOuterAxis) named = &own;
    }
    if (!passesOn(value)) break;
    if (words.test != kNoValue && (words.facts || words.fixed)) inArms_.insert(id);
  }
  const Value& source = program_[id];
  if (source.op == Op::Select && selections > 0)
    for (const bool outcome : {true, false}) {
      Words inArm{words.facts, source.operands[0], outcome, words.fixed, words.outerTests};
      if (words.test != kNoValue) inArm.outerTests.emplace_back(words.test, words.outcome);
      add(source.operands[outcome ? 1 : 2], std::move(inArm), named, selections - 1);
    }
  if (source.op != Op::Input) return;
  Facts& facts = facts_[id];
  facts.component = names_[source.name].component;
  facts.variable = std::min(facts.variable, variable);
  if (named) facts.typical = std::max(facts.typical, named->typical);
  facts.isOuterAxis |= named && named->isOuterAxis;
  if ((words.facts || words.fixed) && !llvm::is_contained(facts.words, words))
    facts.words.push_back(words);
}

const InputNames::Facts& InputNames::of(ValueId input) const {
  static const Facts kNone;
  const auto found = facts_.find(input);
  return found == facts_.end() ? kNone : found->second;
}

}  // namespace widthlint
