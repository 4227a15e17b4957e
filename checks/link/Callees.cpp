#include "checks/link/Callees.h"

#include "checks/link/Slice.h"
#include "checks/link/Symbols.h"
#include "checks/model/Traversal.h"

namespace widthlint {
namespace {

/// Each file outside the run's paths has to be parsed for its summaries.
constexpr unsigned kMostFilesOutward = 2;
/// A larger summary is the merged history of many branches, which no proof would use.
constexpr size_t kMostValuesInSummary = 3000;
/// Past this, the rest of a function's calls keep their unknown results.
constexpr size_t kMostValuesAdded = 200'000;

/// For each call, whether it may check or compute what goes into the goal.
/// The other cases of a dispatcher's switch do not.
std::vector<bool> callsBearingOn(const Program& program, const Callees::Goal& goal) {
  Traversal used(program.values);
  std::set<GuardId> passed{kAlways};
  const auto addValue = [&](ValueId id) {
    if (id != kNoValue) used.visit(id, [](ValueId) {});
  };
  const auto addPlace = [&](GuardId guard, LaunchId launch) {
    for (; guard != kUnreachable && passed.insert(guard).second;
         guard = program.guards[guard].parent)
      addValue(program.guards[guard].condition);
    if (launch == kOnHost) return;
    std::ranges::for_each(program.launches[launch].grid, addValue);
    std::ranges::for_each(program.launches[launch].block, addValue);
  };
  for (const Sink& sink : program.sinks) {
    if (goal.callee || (!sink.isOpen && !sink.isUse)) continue;
    addValue(sink.value);
    addPlace(sink.guard, sink.launch);
  }
  std::vector<bool> bears(program.calls.size());
  for (size_t index = bears.size(); index-- > 0;) {
    const CallSite& call = program.calls[index];
    bears[index] = call.callee.name == goal.callee || passed.contains(call.guard) ||
                   llvm::any_of(outputsOf(program, call), [&](ValueId id) { return used.saw(id); });
    if (!bears[index]) continue;
    std::ranges::for_each(numbersIn(program, call.before), addValue);
    addPlace(call.guard, call.launch);
  }
  return bears;
}

}  // namespace

Splicer Callees::splice(Definition caller, unsigned reach, bool effects,
                        llvm::function_ref<bool(const Program&, const CallSite&)> wantsUses,
                        const std::optional<Goal>& goal) {
  Splicer splicer(decodeBody(*caller.function->body));
  const Program& program = splicer.program();
  if (program.hasInferredWidths) return splicer;
  const size_t mostValues = program.values.size() + kMostValuesAdded;
  const std::vector<bool> bears = goal ? callsBearingOn(program, *goal) : std::vector<bool>();
  std::vector<size_t> withUses;
  for (size_t call = 0; call < program.calls.size() && program.values.size() < mostValues; ++call) {
    if (wantsUses(program, program.calls[call])) withUses.push_back(call);
    if (!effects || program.calls[call].isLaunch || (call < bears.size() && !bears[call])) continue;
    if (const Summary callee =
            summaryOf(program.calls[call].callee, *caller.file, Part::Effects, reach))
      splicer.addEffects(call, *callee);
  }
  for (const size_t call : withUses)
    if (const Summary callee =
            summaryOf(program.calls[call].callee, *caller.file, Part::Uses, reach);
        callee && program.values.size() < mostValues)
      splicer.addUses(call, *callee);
  return splicer;
}

Callees::Summary Callees::summaryOf(const Symbol& symbol, const Fragment& user, Part part,
                                    unsigned reach) {
  const Project::Files files = project_.definersOf(plainNameOf(symbol.name), user, reach > 0);
  const std::vector<Definition> found = definitionsOf(symbol, files);
  if (!files.isComplete || found.size() != 1 || !found[0].function->body) return nullptr;
  const Definition callee = found[0];
  const Key key{callee.function, part, callee.file->isNamed ? reach : reach - 1};
  if (const auto known = summaries_.find(key); known != summaries_.end()) return known->second;
  if (const auto known = partial_.find(key);
      known != partial_.end() || open_.contains(callee.function)) {
    ++recursions_;
    return known == partial_.end() ? nullptr : known->second;
  }

  open_.insert(callee.function);
  const size_t recursions = recursions_;
  const bool wantsUses = part == Part::Uses;
  Body whole =
      splice(callee, std::get<unsigned>(key), !wantsUses, [&](const Program&, const CallSite&) {
        return wantsUses;
      }).finish();
  if (wantsUses) {
    std::erase_if(whole.program.sinks, [](const Sink& sink) { return !sink.isUse; });
    whole.program.calls.clear();
    whole.program.interface = {{.before = whole.program.interface.before}};
    markUses(whole.program);
  }
  Summary summary;
  if (auto body =
          slice(whole.program, whole, {.uses = wantsUses, .mostValues = kMostValuesInSummary}))
    summary = std::make_shared<const Body>(std::move(*body));
  open_.erase(callee.function);
  (recursions == recursions_ ? summaries_ : partial_)[key] = summary;
  if (open_.empty()) partial_.clear();
  return summary;
}

std::optional<Body> Callees::withRelevantCallees(Definition caller) {
  Splicer splicer = splice(caller, kMostFilesOutward, true, passesNarrowResult,
                           project_.readsOnDemand() ? std::optional(Goal{}) : std::nullopt);
  splicer.applyExits();
  return splicer.affectsOpenSinks() ? std::optional(std::move(splicer).finish()) : std::nullopt;
}

Body Callees::withEffects(Definition caller, const std::optional<std::string>& callee) {
  return splice(
             caller, kMostFilesOutward, true, [](const Program&, const CallSite&) { return false; },
             callee ? std::optional(Goal{callee}) : std::nullopt)
      .finish();
}

}  // namespace widthlint
