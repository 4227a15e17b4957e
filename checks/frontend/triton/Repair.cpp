#include "checks/frontend/triton/Repair.h"

#include <algorithm>
#include <set>

namespace widthlint::triton {
namespace {

/// What `module` calls `triton.language`.
std::optional<std::string> languageName(const Module& module) {
  std::optional<std::string> name;
  for (const Node* import : module.imports()) {
    const std::string& member = (*import)[1].text;
    const std::string source = (*import)[0].text + (member.empty() ? "" : "." + member);
    if (source == "triton.language" || import->text == "tl" || import->text == "gl")
      return import->text;
    if (source == "triton") name = import->text + ".language";
  }
  return name;
}

/// The operand to cast so that the arithmetic or loop at `node` is done in 64 bits.
const Node* operandToCast(const Node& node) {
  if (node.is(Syntax::Binary)) return &node[node[0].is(Syntax::Integer) ? 1 : 0];
  if (node.is(Syntax::AugAssign)) return &node[1];
  if (node.is(Syntax::Assign) && node[0][0].is(Syntax::Name)) return &node[1];
  if (node.is(Syntax::Unary)) return &node[0];
  if (node.is(Syntax::Call) && !node[1].children.empty()) return &node[1][0];
  return nullptr;
}

class Widening {
 public:
  Widening(const Program& program, const WidthRules& rules, const Origins& origins)
      : program_(program), rules_(rules), origins_(origins), wide_(program.values.size()) {}

  /// Makes `id` 64-bit, unless an earlier edit has.
  bool widen(ValueId id) {
    if (wide_[id] || !program_[id].type.isNarrow()) return true;
    const Place& place = origins_[program_[id].origin];
    if (!place.node) return false;
    for (const ValueId root : rootsOf(id, place)) {
      seeds_.insert(program_[root].origin);
      spread();
      if (wide_[id] && keepsRules()) return true;
      seeds_.erase(program_[root].origin);
    }
    const bool canCast = place.role != Role::Plain || operandToCast(*place.node);
    if (canCast) seeds_.insert(program_[id].origin);
    spread();
    return canCast;
  }

  bool keepsRules() const {
    return std::ranges::none_of(rules_.pinned, [&](ValueId id) { return wide_[id]; }) &&
           std::ranges::all_of(rules_.same,
                               [&](auto pair) { return wide_[pair.first] == wide_[pair.second]; });
  }

  std::optional<std::vector<Edit>> edits() const {
    std::vector<Edit> edits;
    for (const OriginId seed : seeds_) {
      const std::optional<std::string> language = languageName(*origins_[seed].module);
      if (!language) return std::nullopt;
      addEdits(origins_[seed], *language, edits);
    }
    std::ranges::sort(edits);
    return edits;
  }

 private:
  /// The calls in the same file from which the narrow chain to `id` starts, best first.
  std::vector<ValueId> rootsOf(ValueId id, const Place& place) const {
    std::vector<ValueId> roots;
    std::set<ValueId> seen;
    for (std::vector<ValueId> pending{id}; !pending.empty();) {
      const ValueId next = pending.back();
      pending.pop_back();
      const Value& value = program_[next];
      if (!value.type.isNarrow() || !seen.insert(next).second) continue;
      if (origins_[value.origin].role == Role::Plain)
        for (unsigned index = operandCount(value.op); index-- > 0;)
          pending.push_back(value.operands[index]);
      else if (origins_[value.origin].module == place.module)
        roots.push_back(next);
    }
    // A cast to 32 bits hides the call under it, so it ranks with the loads.
    std::ranges::sort(roots, {}, [&](ValueId root) {
      const Role role = origins_[program_[root].origin].role;
      return std::pair(role == Role::Cast ? Role::Load : role, root);
    });
    return roots;
  }

  /// Works out which narrow values the edits at the seeds make wide.
  void spread() {
    wide_.assign(wide_.size(), false);
    for (bool changed = true; changed;) {
      changed = false;
      const auto mark = [&](ValueId id) {
        changed |= !wide_[id];
        wide_[id] = true;
      };
      for (ValueId id = 0; id < wide_.size(); ++id)
        if (becomesWide(program_[id])) mark(id);
      for (const auto& [from, to] : rules_.follows)
        if (wide_[from] && program_[to].type.isNarrow()) mark(to);
    }
  }

  bool becomesWide(const Value& value) const {
    if (!value.type.isNarrow()) return false;
    if (seeds_.contains(value.origin)) return true;
    return origins_[value.origin].role != Role::Cast &&
           std::ranges::any_of(std::span(value.operands).first(operandCount(value.op)),
                               [&](ValueId operand) { return wide_[operand]; });
  }

  static void addEdits(const Place& place, const std::string& language, std::vector<Edit>& edits) {
    const Module& module = *place.module;
    const std::string type = language + ".int64";
    const auto insert = [&](python::Position at, std::string text) {
      edits.push_back({module.path(), module.offsetOf(at), 0, std::move(text)});
    };
    if (place.role == Role::Cast) {
      edits.push_back({module.path(), module.offsetOf(place.type->begin),
                       static_cast<unsigned>(module.textOf(*place.type).size()), type});
    } else if (place.role != Role::Plain) {
      insert(place.node->end, ".to(" + type + ")");
    } else {
      // Not `.to`: a constexpr lacks it, and Triton turns an argument of 1 into a constexpr.
      const Node& operand = *operandToCast(*place.node);
      insert(operand.begin, language + ".cast(");
      insert(operand.end, ", " + type + ")");
    }
  }

  const Program& program_;
  const WidthRules& rules_;
  const Origins& origins_;
  std::set<OriginId> seeds_;
  std::vector<bool> wide_;
};

}  // namespace

std::optional<Fix> repair(const Program& program, std::span<const ValueId> narrow,
                          const WidthRules& rules, const Origins& origins) {
  Widening widening(program, rules, origins);
  // Variables have no declared type, so they follow the operations. Earlier ones go first.
  for (const ValueId id : std::set(narrow.begin(), narrow.end())) {
    const Value& value = program[id];
    const bool computes = value.op > Op::Convert || origins[value.origin].role == Role::Cast;
    if (computes && value.origin != kNoOrigin && !widening.widen(id)) return std::nullopt;
  }
  std::optional<std::vector<Edit>> edits = widening.edits();
  if (!edits || edits->empty()) return std::nullopt;
  return Fix{std::move(*edits), widening.keepsRules()
                                    ? ""
                                    : "the value also reaches a block pointer, a loop variable, a "
                                      "run-time branch or a call that may need 32 bits"};
}

}  // namespace widthlint::triton
