#include "checks/limits/Layouts.h"

#include "checks/limits/Estimates.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint::limits {
namespace {

/// Further switches stay free, so their axes keep the roles of all their layouts.
constexpr size_t kMostSettings = 16;
/// Nested selections can have exponentially many arms.
constexpr size_t kMostSources = 32;

using Setting = std::map<ValueId, Int>;

/// The tests of the selections between two axes of one tensor.
std::vector<ValueId> layoutTestsOf(const Entry& entry) {
  const Program& program = entry.program();
  const Layout open(entry, {});
  std::set<ValueId> tests;
  for (ValueId id = 0; id < program.values.size(); ++id) {
    const auto [test, ifTrue, ifFalse] = program[id].operands;
    if (program[id].op != Op::Select || entry.structure().varies(id) || tests.contains(test))
      continue;
    const std::vector<ValueId> others = open.sourcesOf(ifFalse);
    const std::vector<ValueId> sources = open.sourcesOf(ifTrue);
    if (llvm::any_of(sources, [&](ValueId source) { return llvm::is_contained(others, source); }))
      continue;
    for (const ValueId source : sources)
      for (const ValueId other : others) {
        const Axis a = program[source].axis;
        const Axis b = program[other].axis;
        if (a.measure == Measure::Size && b.measure == Measure::Size && a.tensor == b.tensor &&
            a.position != b.position)
          tests.insert(test);
      }
  }
  // Where branches meet again, a test may also have the switches of the code around it.
  std::erase_if(tests, [&](ValueId test) {
    std::set<OriginId> parameters;
    Traversal(program.values).visit(test, [&](ValueId id) {
      if (program[id].op == Op::Input) parameters.insert(program[id].origin);
    });
    return parameters.size() > 1;
  });
  return {tests.begin(), tests.end()};
}

/// The switches behind the tests, each with the values that tell their outcomes apart.
std::map<ValueId, std::set<Int>> choicesBehind(const Entry& entry, llvm::ArrayRef<ValueId> tests) {
  const Program& program = entry.program();
  std::map<ValueId, std::set<Int>> choices;
  const auto isSwitch = [&](ValueId id) {
    return program[id].op == Op::Input && entry.isSwitch(id) && entry.isOfParameter(id);
  };
  Traversal traversal(program.values);
  for (const ValueId test : tests)
    traversal.visit(test, [&](ValueId id) {
      const Value& value = program[id];
      if (isSwitch(id)) choices[id].insert({0, 1});
      if (value.op != Op::Equal && value.op != Op::NotEqual) return;
      for (unsigned side = 0; side < 2; ++side)
        if (const auto constant = program.constantOf(program.skipConversions(value.operands[side])))
          if (const ValueId other = program.skipConversions(value.operands[1 - side]);
              isSwitch(other))
            choices[other].insert(*constant);
    });
  for (const ValueId input : entry.inputs())
    if (program[input].type.isBool() && program[input].name.find(" == ") != std::string::npos &&
        llvm::any_of(llvm::make_first_range(choices),
                     [&](ValueId other) { return program[other].origin == program[input].origin; }))
      choices[input] = {0, 1};
  return choices;
}

/// `layout == 'HND'` and `layout == 'NHD'` are two truth values with one origin.
bool isPossible(const Program& program, const Setting& setting) {
  std::set<OriginId> holding;
  return llvm::all_of(setting, [&](const auto& entry) {
    const Value& input = program[entry.first];
    return !input.type.isBool() || entry.second == 0 || input.origin == kNoOrigin ||
           holding.insert(input.origin).second;
  });
}

std::vector<Setting> settingsOf(const Entry& entry, const std::map<ValueId, std::set<Int>>& choices,
                                const Setting& given) {
  std::vector<Setting> settings{given};
  for (const auto& [input, values] : choices) {
    if (given.contains(input) || settings.size() * values.size() > kMostSettings) continue;
    for (const Setting& setting : std::exchange(settings, {}))
      for (const Int value : values) {
        Setting longer = setting;
        longer[input] = value;
        if (isPossible(entry.program(), longer)) settings.push_back(std::move(longer));
      }
  }
  return settings;
}

std::string describeSwitch(const Program& program, ValueId input, Int value) {
  std::string name = program[input].name;
  if (!program[input].type.isBool()) return name + " == " + toString(value);
  if (value != 0) return name;
  if (const size_t at = name.find(" == "); at != std::string::npos)
    return name.replace(at, 4, " != ");
  if (const size_t at = name.find(" is "); at != std::string::npos)
    return name.insert(at + 4, "not ");
  return "not " + name;
}

}  // namespace

Layout::Layout(const Entry& entry, std::map<ValueId, Int> switches)
    : entry_(&entry), switches_(std::move(switches)) {
  if (switches_.empty()) return;
  Estimates estimates(entry, pointsOf(switches_));
  for (const Value& value : entry.program().values)
    if (value.op == Op::Select && !entry.structure().varies(value.operands[0]))
      if (const Interval outcome = estimates[value.operands[0]]; outcome.isPoint())
        order_[value.operands[0]] = outcome.low != 0;
}

const Roles& Layout::rolesIn(LaunchId launch) {
  return roles_.try_emplace(launch, entry_->structure(), entry_->inputNames(), launch, order_)
      .first->second;
}

ValueId Layout::sourceOf(ValueId id) const {
  const Program& program = entry_->program();
  for (;;) {
    id = program.skipConversions(id);
    const auto taken = order_.find(program[id].operands[0]);
    if (program[id].op != Op::Select || taken == order_.end()) return id;
    id = program[id].operands[taken->second ? 1 : 2];
  }
}

std::vector<ValueId> Layout::sourcesOf(ValueId id) const {
  const Program& program = entry_->program();
  std::vector<ValueId> sources;
  std::vector<ValueId> open{id};
  for (size_t steps = 0; !open.empty() && steps < kMostSources; ++steps) {
    const ValueId source = sourceOf(open.back());
    open.pop_back();
    if (program[source].op == Op::Select)
      llvm::append_values(open, program[source].operands[2], program[source].operands[1]);
    else if (!llvm::is_contained(sources, source))
      sources.push_back(source);
  }
  return sources;
}

std::vector<std::string> describeSwitches(const Program& program,
                                          const std::map<ValueId, Int>& switches) {
  std::vector<std::string> conditions;
  // A truth value that is false says nothing beside one of the same parameter that is true.
  for (const auto [input, value] : switches)
    if (value != 0 || llvm::none_of(switches, [&](const auto& other) {
          return other.second != 0 && program[other.first].origin == program[input].origin;
        }))
      conditions.push_back(describeSwitch(program, input, value));
  return conditions;
}

std::vector<Layout> layoutsOf(const Entry& entry, const std::map<ValueId, Int>& given) {
  const std::vector<ValueId> tests = layoutTestsOf(entry);
  const auto choices = choicesBehind(entry, tests);
  struct Option {
    Setting setting;
    std::set<OriginId> places;
  };
  std::map<std::vector<Int>, Option> byOutcomes;
  for (const Setting& setting : settingsOf(entry, choices, given)) {
    Estimates estimates(entry, pointsOf(setting));
    std::vector<Int> outcomes;
    outcomes.reserve(tests.size());
    for (const ValueId test : tests) outcomes.push_back(estimates[test].low + estimates[test].high);
    Option option{setting, tests.empty() ? std::set<OriginId>() : estimates.reachedPlaces()};
    const auto [known, isNew] = byOutcomes.try_emplace(outcomes, option);
    if (option.places.size() > known->second.places.size()) known->second = std::move(option);
  }
  std::vector<Layout> layouts;
  for (const Option& option : llvm::make_second_range(byOutcomes)) {
    // A name that is none of the layouts' gets only as far as the first function that checks it.
    const auto isOff = [](const auto& entry) { return entry.second == 0; };
    const bool isNoLayout =
        option.places.empty() || (option.setting.size() > 1 && llvm::all_of(option.setting, isOff));
    if (isNoLayout && llvm::any_of(llvm::make_second_range(byOutcomes), [&](const Option& other) {
          return other.places.size() > option.places.size();
        }))
      continue;
    Setting own = option.setting;
    std::erase_if(own, [&](const auto& each) { return !choices.contains(each.first); });
    layouts.emplace_back(entry, option.setting).conditions = describeSwitches(entry.program(), own);
  }
  if (layouts.empty()) layouts.emplace_back(entry, given);
  return layouts;
}

}  // namespace widthlint::limits
