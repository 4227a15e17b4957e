#include "checks/frontend/triton/Repair.h"

#include "checks/frontend/triton/Casts.h"
#include "checks/frontend/triton/UnreadUses.h"
#include "checks/model/Traversal.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint::triton {
namespace {

bool isModular(Op op) {
  return llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Shl, Op::Negate, Op::Xor}, op);
}

bool scrambles(const Program& program, const Value& value) {
  const auto constant = [&](unsigned index) {
    return program.constantOf(value.operands[index]).value_or(0);
  };
  if (value.op == Op::Negate) return false;
  return value.op == Op::Xor || value.mixing != Mixing::None ||
         (value.op == Op::Shl ? constant(1) >= 16
                              : std::max(constant(0), constant(1)) >= powerOfTwo(24));
}

/// The values that addresses, bounds and masks are computed from.
Traversal indexValuesOf(const Program& program) {
  Traversal traversal(program.values);
  const auto add = [&](ValueId root) {
    traversal.visit(
        root,
        [&](ValueId id) { return !isModular(program[id].op) || !scrambles(program, program[id]); },
        [](ValueId) {});
  };
  for (const Sink& sink : program.sinks) add(sink.value);
  for (ValueId id = 0; id < program.values.size(); ++id)
    if (isOrdering(program[id].op)) add(id);
  for (const auto& [variable, update] : program.unsolved)
    if (traversal.saw(variable)) add(update.next);
  return traversal;
}

}  // namespace

class Widening {
 public:
  Widening(const Repairer& repairer, std::span<const NarrowChain> chains)
      : repairer_(repairer),
        program_(repairer.program_),
        rules_(repairer.rules_),
        origins_(repairer.origins_),
        wide_(program_.values.size()) {
    for (const NarrowChain& chain : chains) steps_.insert(chain.narrow.begin(), chain.narrow.end());
    for (const ValueId id : steps_) stepOrigins_.insert(program_[id].origin);
    stepOrigins_.erase(kNoOrigin);
  }

  /// Variables follow the operations, and earlier operations go first.
  bool widenSteps() {
    return llvm::all_of(steps_, [&](ValueId id) {
      const Value& value = program_[id];
      const bool computes = isComputation(value.op) || origins_[value.origin].role == Role::Cast;
      return !computes || value.origin == kNoOrigin || widen(id);
    });
  }

  const std::set<OriginId>& seeds() const { return seeds_; }

  Repair finish() {
    if (!widenSteps())
      return {.whyNot = "a step of its chain has no operand that a cast can go around"};
    while (const std::optional<ValueId> odd = mismatch())
      if (!widenSource(*odd))
        return {.whyNot = "a branch or a loop would give one variable two types"};
    std::vector<std::pair<Place, IntType>> narrowed;
    for (const Pin& pin : brokenPins()) {
      if (!pin.operand.node)
        return {.whyNot = "the value goes to an operation that takes only 32 bits"};
      narrowed.emplace_back(pin.operand, program_[pin.value].type);
    }
    std::optional<std::vector<Edit>> edits = castsFor(seeds_, narrowed, origins_);
    if (!edits || edits->empty()) return {.whyNot = "the file has no name for 'triton.language'"};
    Fix fix{std::move(*edits)};
    if (const Node* use = unreadUse())
      fix.unsafeBecause = "a widened value is also used on line " +
                          std::to_string(use->begin.line) +
                          ", which this launch's constants switch off";
    else
      noteSharedHelpers(fix);
    return {std::move(fix)};
  }

 private:
  /// Makes `id` 64-bit, unless an earlier edit has.
  bool widen(ValueId id) {
    if (wide_[id] || !program_[id].type.isNarrow()) return true;
    const Place& place = origins_[program_[id].origin];
    if (!place.node) return false;
    const size_t objections = countObjections();
    for (const ValueId root : rootsOf(id, place)) {
      if (!seeds_.insert(program_[root].origin).second) continue;
      spread();
      if (wide_[id] && countObjections() <= objections) return true;
      seeds_.erase(program_[root].origin);
    }
    const bool isCastable = canCast(place) && seeds_.insert(program_[id].origin).second;
    spread();
    return isCastable;
  }

  /// The same for a value that only passes another on, as a parameter does.
  bool widenSource(ValueId id) {
    for (; id != kNoValue;
         id = operandCount(program_[id].op) == 1 ? program_[id].operands[0] : kNoValue)
      if (const Place& place = origins_[program_[id].origin];
          place.node && canCast(place) && seeds_.insert(program_[id].origin).second) {
        spread();
        return true;
      }
    return false;
  }

  /// The calls in the same file from which the narrow chain to `id` starts, best first.
  std::vector<ValueId> rootsOf(ValueId id, const Place& place) const {
    std::vector<ValueId> roots;
    const auto isPlain = [&](ValueId each) {
      return origins_[program_[each].origin].role == Role::Plain;
    };
    Traversal(program_.values)
        .visit(
            id,
            [&](ValueId next) {
              if (!program_[next].type.isNarrow()) return false;
              if (!isPlain(next) && origins_[program_[next].origin].module == place.module)
                roots.push_back(next);
              return isPlain(next);
            },
            [](ValueId) {});
    // A cast to 32 bits hides the call under it, so it ranks with the loads.
    std::ranges::sort(roots, {}, [&](ValueId root) {
      const Role role = origins_[program_[root].origin].role;
      return std::pair(role == Role::Cast ? Role::Load : role, root);
    });
    return roots;
  }

  bool staysNarrow(ValueId id) const {
    return origins_[program_[id].origin].role == Role::Cast ||
           (repairer_.mayWrap_[id] && !stepOrigins_.contains(program_[id].origin));
  }

  /// Works out which narrow values the edits at the seeds make wide.
  void spread() {
    wide_.assign(wide_.size(), false);
    std::vector<ValueId> open;
    const auto mark = [&](ValueId id) {
      if (program_[id].type.isNarrow() && !wide_[id]) open.push_back(id);
      wide_[id] = program_[id].type.isNarrow();
    };
    for (ValueId id = 0; id < wide_.size(); ++id)
      if (seeds_.contains(program_[id].origin)) mark(id);
    while (!open.empty()) {
      const ValueId id = open.back();
      open.pop_back();
      for (const ValueId follower : repairer_.followers_[id])
        if (!staysNarrow(follower)) mark(follower);
    }
  }

  /// The narrow one of two values that must have one type.
  std::optional<ValueId> mismatch() const {
    for (const auto& [a, b] : rules_.same)
      if (wide_[a] != wide_[b] && program_[a].type == program_[b].type) return wide_[a] ? b : a;
    return std::nullopt;
  }

  std::vector<Pin> brokenPins() const {
    std::vector<Pin> broken;
    std::set<ValueId> spelled;
    for (const Pin& pin : rules_.pins)
      if (wide_[pin.value] && pin.operand.node) spelled.insert(pin.value);
    llvm::copy_if(rules_.pins, std::back_inserter(broken), [&](const Pin& pin) {
      return wide_[pin.value] && (pin.operand.node || !spelled.contains(pin.value));
    });
    for (ValueId id = 0; id < wide_.size(); ++id) {
      const Value& value = program_[id];
      if (!repairer_.mayWrap_[id] || wide_[id]) continue;
      const Place& place = origins_[value.origin];
      const bool isSpelled = place.node->is(Syntax::Binary) || place.node->is(Syntax::Unary);
      for (const auto [index, operand] : llvm::enumerate(operandsOf(value)))
        if (wide_[operand])
          broken.push_back({operand,
                            {place.module, isSpelled && index < place.node->children.size()
                                               ? &(*place.node)[index]
                                               : nullptr}});
    }
    return broken;
  }

  const Node* unreadUse() const {
    std::map<const Node*, std::set<std::string_view>> names;
    for (ValueId id = 0; id < wide_.size(); ++id)
      if (const Node* function = origins_[program_[id].origin].function; wide_[id] && function)
        names[function].insert(program_[id].name);
    const Node* first = nullptr;
    for (const auto& [function, wide] : names)
      if (const Node* use = unreadUseOf(wide, *function, rules_);
          use && (!first || use->begin.line < first->begin.line))
        first = use;
    return first;
  }

  size_t countObjections() const {
    return brokenPins().size() + (mismatch() ? 1 : 0) + (unreadUse() ? 1 : 0);
  }

  /// A helper that now returns 64 bits does so to its other callers too.
  void noteSharedHelpers(Fix& fix) const {
    for (const OriginId seed : seeds_) {
      const Place& place = origins_[seed];
      bool returnsValue = false;
      walk((*place.function)[1], [&](const Node& node) {
        returnsValue |= node.is(Syntax::Return) && node[0].present();
        return true;
      });
      bool isUsedOutside = false;
      for (ValueId id = 0; id < wide_.size() && returnsValue; ++id)
        isUsedOutside |=
            wide_[id] && program_[id].op == Op::Copy && program_[id].origin != kNoOrigin &&
            origins_[program_[id].origin].function != place.function &&
            wide_[program_[id].operands[0]] &&
            origins_[program_[program_[id].operands[0]].origin].function == place.function &&
            !origins_[program_[id].origin].node->is(Syntax::Parameter);
      if (!isUsedOutside) continue;
      fix.unsafeBecause =
          "it changes the result of '" + place.function->text + "', which other kernels can call";
      if (hasUnreadCall(*place.function, *place.module)) return fix.sharedNames.clear();
      fix.sharedNames[place.function->text].checked = {place.module->path()};
    }
  }

  bool hasUnreadCall(const Node& helper, const Module& module) const {
    bool found = false;
    const auto read = [&](const auto& self, const Node& node, bool isRead) -> void {
      if (isStatement(node)) isRead = rules_.executed.contains(&node);
      found |= !isRead && node.is(Syntax::Name) && node.text == helper.text;
      for (const Node& child : node.children) self(self, child, isRead);
    };
    read(read, module.tree(), false);
    return found;
  }

  const Repairer& repairer_;
  const Program& program_;
  const WidthRules& rules_;
  const Origins& origins_;
  std::set<ValueId> steps_;
  std::set<OriginId> stepOrigins_;
  std::set<OriginId> seeds_;
  std::vector<bool> wide_;
};

Repairer::Repairer(const Program& program, const WidthRules& rules, const Origins& origins)
    : program_(program),
      rules_(rules),
      origins_(origins),
      mayWrap_(program.values.size()),
      followers_(program.values.size()) {
  const Traversal indices = indexValuesOf(program);
  for (ValueId id = 0; id < program.values.size(); ++id) {
    const Value& value = program[id];
    for (const ValueId operand : operandsOf(value)) followers_[operand].push_back(id);
    if (!value.type.isNarrow() || !isModular(value.op) || value.origin == kNoOrigin) continue;
    const bool addsIndices = value.type.isSigned && value.op != Op::Mul && value.op != Op::Shl &&
                             llvm::all_of(operandsOf(value), [&](ValueId each) {
                               return indices.saw(each) || program.constantOf(each);
                             });
    mayWrap_[id] = scrambles(program, value) || !(indices.saw(id) || addsIndices);
  }
  for (const auto& [from, to] : rules.follows) followers_[from].push_back(to);
  // A loop's step is as wide as its counter, whether or not a later value shows it.
  for (const auto& [start, next] : rules.same)
    if (const ValueId step = program.skipCopies(next);
        mayWrap_[step] && indices.saw(start) && !scrambles(program, program[step]))
      mayWrap_[step] = false;
}

Repair Repairer::repair(std::span<const NarrowChain> chains) const {
  for (const NarrowChain& chain : chains)
    if (chain.obstacle) return {.whyNot = chain.obstacle};
  return Widening(*this, chains).finish();
}

std::vector<OriginId> Repairer::seedsOf(const NarrowChain& chain) const {
  Widening widening(*this, {&chain, 1});
  if (!widening.widenSteps()) return {};
  return {widening.seeds().begin(), widening.seeds().end()};
}

}  // namespace widthlint::triton
