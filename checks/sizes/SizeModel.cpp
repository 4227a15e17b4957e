#include "checks/sizes/SizeModel.h"

#include "checks/model/Traversal.h"
#include "checks/sizes/Doubts.h"
#include "checks/sizes/Limits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"

namespace widthlint {

const Roles& SizeModel::rolesFor(const Sink& sink, const AxisOrder& layout) {
  if (!structure_) structure_.emplace(program_);
  if (!inputNames_) inputNames_.emplace(program_, names_);
  const auto [known, isNew] = launches_.try_emplace(&sink);
  if (isNew) known->second = structure_->launchOf(sink);
  return roles_
      .try_emplace({known->second, layout}, *structure_, *inputNames_, known->second, layout)
      .first->second;
}

std::vector<Limit> SizeModel::facts(const Query& query, Problem& problem) {
  return assumedLimits(query, problem, names_);
}

std::vector<Limit> SizeModel::ordinary(const Query& query, const Problem& problem,
                                       const Ranges& ranges) {
  current_ = &rolesFor(query.sink);
  growth_.emplace(*current_, query, problem, largestBuffer_);
  return ordinaryLimits(query, problem, ranges, *current_, names_, largestBuffer_);
}

std::vector<Int> SizeModel::signature() {
  std::vector<Int> numbers;
  for (const ValueId size : growth_->sizes()) {
    const Role& role = (*current_)[size];
    llvm::append_values(numbers, static_cast<Int>(role.kind), role.magnitudes.at(Scale::Usual),
                        role.magnitudes.at(Scale::Large), growth_->mostOf(size));
    numbers.push_back(llvm::find(growth_->sizes(), current_->leadingTwinOf(size)) -
                      growth_->sizes().begin());
  }
  Call call(*current_, {}, growth_->leadingStrides());
  for (const ValueId size : growth_->derived())
    llvm::append_values(numbers, call[size], Int{call.hidesAxes(size)});
  return numbers;
}

/// Narrows `ranges` to one layout: each test that is still open gets `outcome`.
AxisOrder SizeModel::takeLayout(Ranges& ranges, bool outcome) const {
  AxisOrder layout;
  for (const ValueId test : inputNames_->layoutTests()) {
    const std::optional<TermId> term = growth_->problem().find(test);
    layout[test] = !term || ranges.tryNarrow(*term, Interval::point(outcome)) ? outcome : !outcome;
  }
  return layout;
}

/// Whether a test of the layout picks one of the question's sizes, or what it is called.
bool SizeModel::dependsOnLayout() const {
  const llvm::ArrayRef<ValueId> tests = inputNames_->layoutTests();
  const auto isTest = [&](ValueId id) { return llvm::is_contained(tests, id); };
  const auto isPicked = [&](ValueId size) {
    return llvm::any_of(inputNames_->of(size).words,
                        [&](const InputNames::Words& held) { return isTest(held.test); });
  };
  return !tests.empty() &&
         (llvm::any_of(growth_->sizes(), isPicked) || llvm::any_of(growth_->derived(), isPicked) ||
          dependsOn(program_.values, growth_->query().sink.value, isTest));
}

Bounds::Result SizeModel::findFailure(Ranges& ranges, const Trial& trial) {
  const bool hasLayouts = dependsOnLayout();
  Result best{.isRuledOut = true};
  std::optional<AxisOrder> first;
  for (const bool outcome : {true, false}) {
    const llvm::scope_exit restore([&, before = ranges.mark()] { ranges.undo(before); });
    const AxisOrder layout = hasLayouts ? takeLayout(ranges, outcome) : AxisOrder();
    if (layout == first) break;
    first = layout;
    Result result = layout.empty() ? growth_->run(ranges, trial)
                                   : Growth(rolesFor(growth_->query().sink, layout),
                                            growth_->query(), growth_->problem(), largestBuffer_)
                                         .run(ranges, trial);
    result.isRuledOut &= best.isRuledOut;
    result.fits = result.call && result.call->bytes <= largestBuffer_;
    // The trial keeps only the last witness.
    if (result.call || !best.call) best = std::move(result);
    if (best.fits) break;
  }
  return best;
}

bool SizeModel::isEveryday(const Sink& sink, const BreakingCall& call) {
  if (!call.hasUsualSizes || call.grows == kNoValue) return call.hasUsualSizes;
  const Role& role = rolesFor(sink, call.layout)[call.grows];
  return !role.is(Role::Kind::Ordinary) || role.mayBeLength ||
         call.firstFailing <= role.magnitudes.at(Scale::Large);
}

bool SizeModel::computes(const Sink& sink, ValueId subject) {
  const bool sizesBuffer = sink.kind == SinkKind::Allocation || sink.kind == SinkKind::Access;
  return (sizesBuffer && multipliesSizes(program_, program_.skipConversions(subject))) ||
         truncatesAllocatedCount(program_, subject) || !program_.launches.empty() ||
         program_.hasInferredWidths || rolesFor(sink).buffers().hasInnerAxes() ||
         structure_->hasTensors();
}

}  // namespace widthlint
