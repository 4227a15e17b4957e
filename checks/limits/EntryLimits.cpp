#include "checks/limits/EntryLimits.h"

#include "checks/limits/Describe.h"
#include "checks/sizes/Arguments.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace limits {
namespace {

using Group = Shape::Group;

/// A struct of parameters can have dozens of counts, and each row is a search of its own.
constexpr size_t kMostRows = 8;

/// What the user's names stand for in one layout.
struct Request {
  std::map<ValueId, Int> set;
  std::vector<ValueId> grown;
  std::map<ValueId, std::string> spellings;
};

class LimitFinder {
 public:
  LimitFinder(Entry& entry, const Settings& settings, const LimitQuery& query)
      : entry_(entry), grow_(query.grow), set_(query.set) {
    llvm::append_range(set_, settings.shapes);
  }

  EntryLimits run() && {
    const SizeNames inAnyLayout(Layout(entry_, {}));
    result_.names = inAnyLayout.ownNames();
    Request open = resolve(inAnyLayout);
    if (!grow_.empty() && open.grown.empty()) return std::move(result_);
    entry_.findQuestions();
    std::map<ValueId, Int>& switches = open.set;
    std::erase_if(switches, [&](const auto& given) {
      return !entry_.isSwitch(given.first) || llvm::is_contained(open.grown, given.first);
    });
    std::vector<Layout> layouts = layoutsOf(entry_, switches);
    std::vector<std::pair<SizeNames, Request>> requests;
    for (const Layout& layout : layouts) {
      SizeNames names(layout);
      Request request = resolve(names);
      requests.emplace_back(std::move(names), std::move(request));
    }
    // `q.shape[2]` is a sequence in one layout and the heads in another, which is then not meant.
    const auto growsNaturally = [](const auto& pair) {
      auto& [layout, named] = pair;
      return llvm::any_of(named.second.grown,
                          [&](ValueId size) { return layout.roleOf(size).is(Role::Kind::Grows); });
    };
    result_.growsNaturally = llvm::any_of(llvm::zip(layouts, requests), growsNaturally);
    for (const auto& pair : llvm::zip(layouts, requests))
      if (auto& [layout, named] = pair;
          grow_.empty() ||
          (result_.growsNaturally ? growsNaturally(pair) : !named.second.grown.empty()))
        addRows(layout, named.first, named.second);
    return std::move(result_);
  }

 private:
  Request resolve(const SizeNames& names) {
    Request request;
    const auto find = [&](const std::string& pattern) {
      const std::vector<ValueId> inputs = names.inputsNamed(pattern);
      if (!inputs.empty()) result_.matched.insert(pattern);
      for (const ValueId input : inputs)
        if (pattern.find('*') == std::string::npos) request.spellings.try_emplace(input, pattern);
      return inputs;
    };
    for (const std::string& pattern : grow_) {
      std::vector<ValueId> inputs = find(pattern);
      if (inputs.empty()) inputs = names.inputsCountedBy(pattern);
      if (!inputs.empty()) result_.matched.insert(pattern);
      for (const ValueId input : inputs)
        if (!entry_.program()[input].type.isBool() && !llvm::is_contained(request.grown, input))
          request.grown.push_back(input);
    }
    for (const FixedSize& size : set_)
      for (const ValueId input : find(size.name)) request.set.try_emplace(input, size.value);
    return request;
  }

  /// Whether the size is the caller's. The result of code that was not followed counts only if its
  /// variable's name says what it is.
  static bool isCallers(const Group& group, const Value& first) {
    if (first.name.ends_with(".last_offset")) return false;
    const size_t call = first.name.find('(');
    return group.role->meaning || (first.kind != InputKind::Unknown &&
                                   (call == std::string::npos || first.name.find('.') < call));
  }

  /// The axes that the code never names, of a tensor whose outermost one it does.
  bool isRest(const Group& group, const Value& first) const {
    return first.axis.measure == Measure::Sizes && first.axis.position == Axis::kAnywhere &&
           llvm::any_of(entry_.structure().tensorOf(group.sizes.front()), [&](ValueId member) {
             const Axis axis = entry_.program()[member].axis;
             return axis.position == 0 && axis.measure == Measure::Size;
           });
  }

  std::vector<const Group*> groupsToGrow(const Shape& shape) const {
    const Program& program = entry_.program();
    const auto pick = [&](auto isWanted) {
      std::vector<const Group*> picked;
      for (const Group& group : shape.groups())
        if (!group.isSet && !group.follows && isWanted(group, program[group.sizes.front()]))
          picked.push_back(&group);
      return picked;
    };
    if (!grow_.empty()) return pick([](const Group& group, const Value&) { return group.isGrown; });
    const auto grows = [&](const Group& group, const Value& first) {
      return group.role->is(Role::Kind::Grows) && isCallers(group, first) && !isRest(group, first);
    };
    // A size that no open question depends on has no limit, so it gets a row only if no size has
    // one.
    std::vector<const Group*> groups = pick([&](const Group& group, const Value& first) {
      return group.isRelevant && grows(group, first);
    });
    // What the entry works out itself follows from its caller's sizes, though it is not seen how.
    const auto isTemporary = [&](const Group* group) {
      const ValueId size = group->sizes.front();
      const InputKind kind = program[size].kind;
      return ownerOf(program[size].name).find('(') != std::string_view::npos ||
             ((kind == InputKind::Unknown || kind == InputKind::Table) &&
              !entry_.isOfParameter(size));
    };
    if (!llvm::all_of(groups, isTemporary)) std::erase_if(groups, isTemporary);
    if (groups.empty() && llvm::none_of(shape.groups(), [](const Group& group) {
          return group.isRelevant && !group.isSet;
        }))
      groups = pick(grows);
    if (!groups.empty()) return groups;
    return pick([&](const Group& group, const Value& first) {
      return group.isRelevant && isFromCaller(first.kind) && isCallers(group, first);
    });
  }

  /// A guard may want another size to keep up with this one, in a way that no tie shows.
  std::vector<const Group*> withCompanions(const Shape& shape, const Group* grown) {
    if (!grown) return {};
    const auto accepts = [&](std::vector<const Group*> groups, Int size) {
      CallFamily calls(shape, std::move(groups));
      return isAccepted(entry_, calls, Interval::point(size));
    };
    const Int larger = 2 * grown->value;
    if (accepts({grown}, larger) || !accepts({grown}, grown->value)) return {grown};
    for (const Group& other : shape.groups())
      if (other.isRelevant && !other.isSet && &other != grown && accepts({grown, &other}, larger))
        return {grown, &other};
    return {grown};
  }

  std::pair<EntryLimit, bool> rowFor(const Shape& shape, ValueId size, const SizeNames& names,
                                     const Request& request) {
    CallFamily calls(shape,
                     withCompanions(shape, size == kNoValue ? nullptr : shape.groupOf(size)));
    const Row row = firstFailureOf(entry_, calls);
    return {describeRow(entry_, calls, row, names, request.spellings), row.failsThroughout};
  }

  /// A table's entry that fails only at the end of its own type says nothing about a call's size.
  bool isFullTable(ValueId size, const EntryLimit::Failure& failure) const {
    if (size == kNoValue || !grow_.empty()) return false;
    const Value& value = entry_.program()[size];
    return value.kind == InputKind::Table && failure.size > value.type.max() / 2;
  }

  void addRows(Layout& layout, const SizeNames& names, const Request& request) {
    const std::vector<Tie> ties = tiesOf(layout);
    const Shape usual(layout, ties, request.set, request.grown, Scale::Usual);
    std::optional<Shape> small;
    const std::vector<const Group*> groups = groupsToGrow(usual);
    std::vector<ValueId> sizes;
    for (const Group* group : llvm::ArrayRef(groups).take_front(kMostRows))
      sizes.push_back(group->sizes.front());
    if (sizes.empty()) sizes.push_back(kNoValue);
    const size_t before = result_.rows.size();
    for (const ValueId size : sizes) {
      auto [row, failsThroughout] = rowFor(usual, size, names, request);
      // Several sizes that are each ordinary may be too large together.
      if (failsThroughout || (row.failure && row.failure->size <= 1)) {
        if (!small) small.emplace(layout, ties, request.set, request.grown, Scale::Small);
        row = rowFor(*small, size, names, request).first;
      }
      const bool isGuess = grow_.empty() && size != kNoValue &&
                           !(entry_.isOfParameter(size) && usual.groupOf(size)->role->hasEvidence);
      if ((row.failure ? !isFullTable(size, *row.failure) : !isGuess) ||
          result_.rows.size() == before)
        result_.rows.push_back(std::move(row));
    }
    if (groups.size() > kMostRows) {
      const Site site = entry_.origins().describe(entry_.program().entry).site;
      result_.rows.push_back(
          {.layout = layout.conditions,
           .gaps = {{GapKind::Budget, site.file, site.line,
                     "only " + std::to_string(kMostRows) +
                         " of its sizes were grown; name another with --grow"}}});
    }
  }

  Entry& entry_;
  const std::vector<std::string>& grow_;
  std::vector<FixedSize> set_;
  EntryLimits result_;
};

}  // namespace
}  // namespace limits

EntryLimits limitsOf(Program program, const OriginTable& origins, const Settings& settings,
                     const LimitQuery& query, bool hasGaps) {
  limits::Entry entry(std::move(program), origins, settings);
  entry.hasGaps = hasGaps;
  return limits::LimitFinder(entry, settings, query).run();
}

}  // namespace widthlint
