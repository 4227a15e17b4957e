#include "checks/limits/SizeNames.h"

#include "checks/limits/Estimates.h"
#include "checks/sizes/Arguments.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint::limits {

SizeNames::SizeNames(const Layout& layout) : entry_(layout.entry()) {
  const Program& program = entry_.program();
  for (const ValueId input : entry_.inputs()) {
    const Value& value = program[input];
    if (value.name.empty() || (value.type.isBool() && !entry_.isOfParameter(input))) continue;
    if (value.axis.measure != Measure::Gap) byName_[value.name].own.push_back(input);
    addAxisNames(input);
  }
  // An axis that the code asserts to equal another has become a name for that one.
  for (ValueId id = 0; id < program.values.size(); ++id)
    if (const ValueId source = program.skipCopies(id);
        source != id && program[id].axis.tensor != 0 && program[source].op == Op::Input)
      byName_[program[id].name].own.push_back(source);
  Estimates estimates(entry_, pointsOf(layout.switches()));
  for (const auto [id, guard] : program.assignments) {
    const Value& value = program[id];
    if (!layout.switches().empty() && !estimates.mayReach(guard)) continue;
    std::vector<ValueId> sources = layout.sourcesOf(id);
    // A stride in Python is that of a contiguous tensor plus a gap.
    for (ValueId& source : sources)
      if (program[source].op == Op::Add &&
          program[program[source].operands[1]].axis.measure == Measure::Gap)
        source = program[source].operands[1];
    std::erase_if(sources, [&](ValueId source) { return program[source].op != Op::Input; });
    if (sources.empty()) continue;
    const bool isOwn = entry_.origins().describe(value.origin).function == entry_.function();
    Named& named = byName_[value.name];
    llvm::append_range(isOwn ? named.own : named.inCallees, sources);
    if (isOwn && sources.size() == 1 && value.name != "_")
      variables_.try_emplace(sources.front(), id);
  }
}

/// An axis may be counted from either end.
void SizeNames::addAxisNames(ValueId input) {
  const Value& value = entry_.program()[input];
  if (value.axis.measure == Measure::None || value.axis.position == Axis::kAnywhere) return;
  const std::map<int, ValueId> axes = entry_.axesOf(input);
  const bool isSize = isExtent(value.axis.measure);
  const auto own = llvm::find_if(axes, [&](const auto& axis) {
    return isSize ? axis.second == input
                  : entry_.program()[axis.second].axis.position == value.axis.position;
  });
  if (own == axes.end() && isSize) return;
  const int position = own == axes.end() ? value.axis.position : own->first;
  const auto namesAt = [&](int index) -> Named& {
    const std::string text = std::to_string(index);
    return byName_[std::string(ownerOf(value.name)) +
                   (isSize ? ".shape[" + text + "]" : ".stride(" + text + ")")];
  };
  namesAt(position).own.push_back(input);
  if (position >= 0 && axes.size() > 1)
    namesAt(position - axes.rbegin()->first - 1).inCallees.push_back(input);
}

std::vector<ValueId> SizeNames::inputsNamed(const std::string& pattern) const {
  std::set<ValueId> own;
  std::set<ValueId> inCallees;
  for (const auto& [name, named] : byName_) {
    if (!namesSize(pattern, name)) continue;
    own.insert(named.own.begin(), named.own.end());
    inCallees.insert(named.inCallees.begin(), named.inCallees.end());
  }
  const std::set<ValueId>& found = own.empty() ? inCallees : own;
  return {found.begin(), found.end()};
}

std::vector<ValueId> SizeNames::inputsCountedBy(const std::string& pattern) const {
  std::vector<ValueId> inputs;
  llvm::copy_if(entry_.inputs(), std::back_inserter(inputs), [&](ValueId input) {
    const std::optional<std::string> count = countNamedFor(entry_.program()[input]);
    return count && namesSize(pattern, *count);
  });
  return inputs;
}

std::string SizeNames::nameOf(ValueId input) const {
  const Program& program = entry_.program();
  const Value& value = program[input];
  if (llvm::is_contained(program.parameters, value.name)) return value.name;
  if (const auto variable = variables_.find(input); variable != variables_.end())
    return program[variable->second].name;
  if (value.axis.measure == Measure::Gap)
    return std::string(ownerOf(value.name)) + ".stride(" + std::to_string(value.axis.position) +
           ")";
  const ValueId held = entry_.inputNames().of(input).variable;
  if (held != kNoValue && (value.name.empty() || value.kind == InputKind::Unknown))
    return program[held].name;
  return value.name.empty() ? entry_.origins().describe(value.origin).text : value.name;
}

std::set<std::string> SizeNames::ownNames() const {
  std::set<std::string> names;
  for (const auto& [name, named] : byName_)
    if (llvm::any_of(named.own, [&](ValueId input) { return entry_.isOfParameter(input); }))
      names.insert(name);
  return names;
}

}  // namespace widthlint::limits
