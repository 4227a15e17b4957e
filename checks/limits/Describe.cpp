#include "checks/limits/Describe.h"

#include "checks/explain/Summary.h"
#include "checks/limits/Estimates.h"
#include "checks/limits/FirstFailure.h"
#include "checks/sizes/Arguments.h"
#include "checks/sizes/Footprint.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint::limits {
namespace {

class Describer {
 public:
  Describer(Entry& entry, CallFamily& calls, const SizeNames& names,
            const std::map<ValueId, std::string>& spellings)
      : entry_(entry),
        program_(entry.program()),
        calls_(calls),
        shape_(calls.shape()),
        names_(names),
        spellings_(spellings) {}

  EntryLimit run(const Row& row) {
    EntryLimit limit{.layout = shape_.layout().conditions,
                     .gaps = row.gaps,
                     .largestAccepted = row.largestAccepted};
    n_ = row.first ? row.first->size : calls_.domain().low;
    for (const Shape::Group* group : calls_.grown())
      for (const ValueId size : group->sizes) {
        if (!limit.grows) limit.grows = nameOf(size);
        if (const std::string name = names_.nameOf(size);
            entry_.isOfParameter(size) && size != grownSize() && name != limit.grows &&
            !llvm::is_contained(limit.growsWith, name))
          limit.growsWith.push_back(name);
      }
    std::vector<const Sink*> reached;
    Estimates estimates(entry_, [&](ValueId input) { return calls_.rangeOf(input, {1, n_}); });
    for (const OpenQuestion& open : entry_.questions())
      if (estimates.mayReach(open.sink->guard)) reached.push_back(open.sink);
    for (const auto [size, value] : sizesBehind(reached)) {
      const Shape::Group* group = shape_.groupOf(size);
      // Without a failure there is no one value of what moves with the size.
      const bool moves = !row.first && (!group || group->follows) && !shape_.givenValueOf(size);
      if (moves || !isWorthNaming(program_[size], value)) continue;
      if (const std::optional<std::string> count = countNamedFor(program_[size])) {
        if (row.first) limit.sizes.try_emplace(*count, countAt(size, n_));
      } else if (const std::string name = nameOf(size);
                 entry_.isOfParameter(size) || !llvm::is_contained(name, ' ')) {
        limit.sizes.try_emplace(name, value);
      }
    }
    if (limit.grows) limit.sizes.erase(*limit.grows);
    if (row.first) limit.failure = describe(*row.first->question, limit.grows);
    restateAsCount(limit);
    return limit;
  }

 private:
  ValueId grownSize() const {
    return calls_.grown().empty() ? kNoValue : calls_.grown().front()->sizes.front();
  }

  Int countAt(ValueId size, Int n) { return calls_.callAt(n, kOnHost).elementsOfTensor(size); }

  void restateAsCount(EntryLimit& limit) {
    const ValueId size = grownSize();
    if (size == kNoValue || spellings_.contains(size)) return;
    const std::optional<std::string> count = countNamedFor(program_[size]);
    if (!count) return;
    limit.grows = count;
    if (limit.failure) limit.failure->size = countAt(size, n_);
    if (limit.largestAccepted) limit.largestAccepted = countAt(size, *limit.largestAccepted);
  }

  std::string nameOf(ValueId size) const {
    const Shape::Group* group = shape_.groupOf(size);
    for (const ValueId each : group ? llvm::ArrayRef(group->sizes) : llvm::ArrayRef(size))
      if (const auto given = spellings_.find(each); given != spellings_.end()) return given->second;
    return names_.nameOf(size);
  }

  /// One of each group, the strides that no tensor explains, and whatever the user has set.
  std::map<ValueId, Int> sizesBehind(llvm::ArrayRef<const Sink*> sinks) {
    std::map<ValueId, Int> sizes;
    const auto add = [&](ValueId input) {
      const Shape::Group* group = shape_.groupOf(input);
      const std::optional<Int> given = shape_.givenValueOf(input);
      const Value& value = program_[input];
      if (calls_.isGrown(input) || value.type.isBool() ||
          (entry_.isSwitch(input) && (!given || !spellings_.contains(input))) ||
          value.kind == InputKind::Unknown)
        return;
      if (group && (!group->follows || entry_.isOfParameter(group->sizes.front())))
        sizes[group->sizes.front()] = calls_.valueOf(input, n_);
      else if (given || (!group && value.axis.tensor == 0 && value.kind != InputKind::GridSize))
        sizes[input] = given.value_or(calls_.valueOf(input, n_));
    };
    Traversal seen(program_.values);
    for (const Sink* sink : sinks) entry_.forEachInputBehind(*sink, seen, add);
    for (const ValueId input : entry_.inputs())
      if (shape_.givenValueOf(input)) add(input);
    return sizes;
  }

  BreakingCall callOf(const Sink& sink) {
    BreakingCall call{.grows = grownSize(), .firstFailing = n_, .sizes = sizesBehind(&sink)};
    for (const Shape::Group* group : calls_.grown())
      for (const ValueId size : group->sizes)
        if (size == call.grows || (entry_.isOfParameter(size) && entry_.isRelevant(size)))
          call.sizes[size] = n_;
    for (const ValueId size : llvm::make_first_range(call.sizes))
      for (const ValueId axis : entry_.structure().tensorOf(size))
        if (shape_.groupOf(axis) ||
            (isExtent(program_[axis].axis.measure) && countNamedFor(program_[size])))
          call.otherAxes[axis] = calls_.callAt(n_, kOnHost)[axis];
    return call;
  }

  Int footprintOf(const OpenQuestion& open, const BreakingCall& shown, const Witness& witness) {
    Call& call = calls_.callAt(n_, entry_.structure().launchOf(*open.sink));
    std::vector<ValueId> grown;
    std::map<std::string_view, Int> tensors;
    for (const ValueId size : llvm::make_first_range(shown.sizes)) {
      if (calls_.isGrown(size)) grown.push_back(size);
      if (program_[size].axis.tensor != 0 && shape_.groupOf(size) &&
          (calls_.isGrown(size) || entry_.isOfParameter(size)))
        tensors.try_emplace(ownerOf(program_[size].name),
                            saturatingProduct(call.elementsOfTensor(size), kLeastElementBytes));
    }
    // The launch that fails may use only one of the caller's tensors.
    Int passed = tensors.empty() ? n_ : 0;
    for (const Int bytes : llvm::make_second_range(tensors)) passed += bytes;
    const ValueId wrapped = open.question == Question::Wraps ? open.subject.value : kNoValue;
    return widthlint::footprintOf(call, {*open.sink, wrapped, witness.intended}, grown, passed);
  }

  /// The caller's switches without which the call would take another way.
  std::vector<std::string> switchesBefore(const Sink& sink, const Answer& answer) {
    std::map<ValueId, Int> needed;
    for (const auto [input, node] : answer.excerpt.inputs) {
      const Value& value = program_[input];
      const bool isNamed = value.type.isBool()
                               ? entry_.isOfParameter(input)
                               : llvm::is_contained(program_.parameters, value.name);
      if (!isNamed || !entry_.isSwitch(input) || shape_.givenValueOf(input)) continue;
      const Int taken = answer.witness->inputs.at(answer.excerpt.chain.nodes[node].name);
      Estimates other(entry_, [&](ValueId id) {
        if (id != input) return calls_.rangeOf(id, {1, n_});
        return std::optional(Interval::point(taken == 0));
      });
      if (!other.mayReach(sink.guard) && !other.reachedPlaces().empty()) needed[input] = taken;
    }
    return describeSwitches(program_, needed);
  }

  EntryLimit::Failure describe(const OpenQuestion& open, const std::optional<std::string>& grows) {
    const Sink& sink = *open.sink;
    FirstFailure bounds(calls_, entry_.names(), Interval::point(n_),
                        FirstFailure::Unknowns::Ordinary);
    Estimates estimates = estimatesOf(entry_, calls_, Interval::point(n_));
    const Answer answer =
        entry_.findCall(open, bounds, [&](ValueId id) { return estimates.isZero(id); }, true);
    const OriginTable& origins = entry_.origins();
    const Fault fault{program_, origins, sink, open.subject.value, answer};
    Origin culprit =
        origins.describe(open.question == Question::Wraps ? fault.culprit() : sink.origin);
    if (culprit.thirdParty) culprit = origins.describe(program_.entry);
    const Ruling ruling = rulingOn(fault, open.question).value_or(Ruling());
    const LaunchId launch =
        sink.kind == SinkKind::Launch ? entry_.structure().launchOf(sink) : sink.launch;
    std::optional<std::string> kernel;
    if (launch != kOnHost && !program_.launches[launch].kernel.empty())
      kernel = llvm::StringRef(program_.launches[launch].kernel).split('<').first.str();

    const Consequence consequence = consequenceOf(fault);
    const BreakingCall call = callOf(sink);
    const std::vector<std::string> arguments =
        spellArguments(entry_.structure(), call, [&](ValueId size) { return nameOf(size); });
    const Int bytes = footprintOf(open, call, *answer.witness);
    return {.size = n_,
            .bytes = bytes,
            .effect = consequence.effect,
            .call = llvm::join(arguments, ", "),
            .summary = summaryOf(fault, consequence, arguments, {.grows = grows, .bytes = bytes}),
            .when = switchesBefore(sink, answer),
            .cause = {std::string(ruling.check), culprit.site, culprit.function, std::move(kernel),
                      ruling.diagnosis.message}};
  }

  Entry& entry_;
  const Program& program_;
  CallFamily& calls_;
  const Shape& shape_;
  const SizeNames& names_;
  const std::map<ValueId, std::string>& spellings_;
  Int n_ = 0;
};

}  // namespace

EntryLimit describeRow(Entry& entry, CallFamily& calls, const Row& row, const SizeNames& names,
                       const std::map<ValueId, std::string>& spellings) {
  return Describer(entry, calls, names, spellings).run(row);
}

}  // namespace widthlint::limits
