#include "checks/limits/Shape.h"

#include "checks/limits/Estimates.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint::limits {
namespace {

/// The usual value, the constants that the code compares the size with, and powers of two near by.
std::vector<Int> candidatesFor(const Layout& layout, const Shape::Group& group) {
  const Program& program = layout.entry().program();
  std::set<Int, std::greater<>> compared;
  for (const Value& test : program.values)
    for (unsigned side = 0; side < 2 && (test.op == Op::Equal || test.op == Op::NotEqual); ++side)
      if (const auto constant = program.constantOf(program.skipConversions(test.operands[side]));
          constant > 0 && llvm::is_contained(group.sizes, layout.sourceOf(test.operands[1 - side])))
        compared.insert(*constant);
  std::vector<Int> values{group.value};
  llvm::append_range(values, compared);
  for (const Int factor : {2, 4, 16, 64})
    for (const Int value : {group.value / factor, group.value * factor})
      if (value > 0 && !compared.contains(value)) values.push_back(value);
  return values;
}

}  // namespace

Shape::Shape(Layout& layout, llvm::ArrayRef<Tie> ties, std::map<ValueId, Int> set,
             llvm::ArrayRef<ValueId> grown, Scale scale)
    : layout_(layout), entry_(layout.entry()), program_(entry_.program()), set_(std::move(set)) {
  for (const ValueId size : grown) set_.erase(size);
  addGroups(grown);
  for (const Tie& each : ties) tie(each);
  finishGroups();
  chooseValues(scale);
}

const Shape::Group* Shape::groupOf(ValueId input) const {
  const auto found = indices_.find(input);
  return found == indices_.end() ? nullptr : &groups_[found->second];
}

std::optional<Int> Shape::givenValueOf(ValueId input) const {
  for (const auto* values : {&layout_.switches(), &set_})
    if (const auto found = values->find(input); found != values->end()) return found->second;
  return std::nullopt;
}

void Shape::addGroups(llvm::ArrayRef<ValueId> grown) {
  if (!grown.empty()) groups_.push_back({.sizes = grown.vec(), .isGrown = true});
  for (const ValueId size : grown) indices_[size] = 0;
  for (const ValueId input : entry_.inputs()) {
    if (entry_.isSwitch(input) || indices_.contains(input)) continue;
    const Role& role = layout_.roleOf(input);
    if (role.is(Role::Kind::Stride) || role.is(Role::Kind::Grid)) continue;
    const std::optional<Int> given = givenValueOf(input);
    indices_[input] = groups_.size();
    groups_.push_back({.sizes = {input}, .value = given.value_or(0), .isSet = given.has_value()});
  }
}

/// Also through the groups that those follow.
void Shape::forEachGroupBehind(ValueId root, llvm::function_ref<void(size_t)> visit) const {
  Traversal traversal(program_.values);
  for (std::vector<ValueId> open{root}; !open.empty();) {
    const ValueId next = open.back();
    open.pop_back();
    traversal.visit(next, [&](ValueId id) {
      const auto index = indices_.find(id);
      if (index == indices_.end()) return;
      visit(index->second);
      if (const std::optional<Tie>& tie = groups_[index->second].follows)
        open.push_back(tie->value);
    });
  }
}

void Shape::tie(const Tie& tie) {
  if (!indices_.contains(tie.size)) return;
  const size_t own = indices_[tie.size];
  const auto isTaken = [](const Group& group) {
    return group.isSet || group.isGrown || group.follows;
  };
  const auto needs = [&](ValueId value, size_t index) {
    bool isBehind = false;
    forEachGroupBehind(value, [&](size_t each) { isBehind |= each == index; });
    return isBehind;
  };
  if (tie.offset != 0 || !indices_.contains(tie.value)) {
    if (!isTaken(groups_[own]) && !needs(tie.value, own)) groups_[own].follows = tie;
    return;
  }
  const size_t other = indices_[tie.value];
  if (own == other || (isTaken(groups_[own]) && isTaken(groups_[other])) || needs(tie.value, own) ||
      needs(tie.size, other))
    return;
  const auto [into, from] = isTaken(groups_[own]) ? std::pair(own, other) : std::pair(other, own);
  for (const ValueId size : std::exchange(groups_[from].sizes, {})) {
    groups_[into].sizes.push_back(size);
    indices_[size] = into;
  }
}

void Shape::finishGroups() {
  std::erase_if(groups_, [](const Group& group) { return group.sizes.empty(); });
  const auto rankOf = [&](ValueId size) { return std::pair(entry_.parameterOf(size), size); };
  for (Group& group : groups_) {
    std::ranges::sort(group.sizes, {}, rankOf);
    const auto named = llvm::find_if(
        group.sizes, [&](ValueId size) { return layout_.roleOf(size).meaning.has_value(); });
    group.role = &layout_.roleOf(named == group.sizes.end() ? group.sizes.front() : *named);
    group.isRelevant = group.isSet || group.isGrown || llvm::any_of(group.sizes, [&](ValueId size) {
                         return entry_.isRelevant(size);
                       });
  }
  std::ranges::sort(groups_, {}, [&](const Group& group) { return rankOf(group.sizes.front()); });
  for (const auto [index, group] : llvm::enumerate(groups_))
    for (const ValueId size : group.sizes) indices_[size] = index;
  for (const Group& group : groups_)
    if (group.isRelevant && group.follows)
      forEachGroupBehind(group.follows->value,
                         [&](size_t index) { groups_[index].isRelevant = true; });
}

/// A value that a guard turns away would hide the kernels behind it, so each group takes the first
/// that leaves the most of them in reach.
void Shape::chooseValues(Scale scale) {
  std::map<ValueId, Int> chosen = layout_.switches();
  const auto choose = [&](const Group& group, Int value) {
    for (const ValueId size : group.sizes) chosen[size] = value;
  };
  const auto reach = [&] { return Estimates(entry_, pointsOf(chosen)).reachedPlaces().size(); };
  std::vector<Group*> open;
  for (Group& group : groups_) {
    const ValueId first = group.sizes.front();
    // Further axes that nothing depends on may as well not be there.
    const bool isAbsent = !group.isRelevant && program_[first].axis.measure == Measure::Sizes;
    if (!group.isSet) group.value = isAbsent ? 1 : group.role->magnitudes.at(scale);
    if (group.isSet)
      choose(group, group.value);
    else if (group.isRelevant && !group.follows && !group.isGrown &&
             program_[first].kind != InputKind::Table && program_[first].kind != InputKind::Unknown)
      open.push_back(&group);
  }
  size_t most = reach();
  // Most keep their first value, so they are tried many at a time.
  const auto settle = [&](const auto& self, llvm::ArrayRef<Group*> groups) -> void {
    const std::map<ValueId, Int> before = chosen;
    for (const Group* group : groups) choose(*group, group->value);
    if (groups.empty() || reach() >= most) return;
    chosen = before;
    if (groups.size() > 1) {
      self(self, groups.take_front(groups.size() / 2));
      return self(self, groups.drop_front(groups.size() / 2));
    }
    Group& group = *groups.front();
    std::optional<size_t> best;
    for (const Int value : candidatesFor(layout_, group)) {
      choose(group, value);
      if (const size_t reached = reach(); reached > best)
        std::tie(best, group.value) = std::pair(reached, value);
      if (best >= most) break;
    }
    choose(group, group.value);
    most = best.value_or(most);
  };
  settle(settle, open);
}

}  // namespace widthlint::limits
