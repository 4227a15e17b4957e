#include "checks/engine/FragmentBuilder.h"

#include "checks/link/Slice.h"
#include "checks/model/Traversal.h"
#include "checks/rules/Rule.h"

namespace widthlint {
namespace {

bool hasOpenSinks(const Program& program) {
  return std::ranges::any_of(program.sinks, &Sink::isOpen);
}

bool needsCallees(const Program& program) {
  if (program.calls.empty() || program.hasInferredWidths) return false;
  if (hasOpenSinks(program)) return true;
  Traversal used(program.values);
  for (const Sink& sink : program.sinks)
    if (sink.isUse) used.visit(sink.value, [](ValueId) {});
  return std::ranges::any_of(program.calls, [&](const CallSite& call) {
    return passesNarrowResult(program, call) ||
           llvm::any_of(outputsOf(program, call), [&](ValueId id) { return used.saw(id); });
  });
}

/// Keeps what the link step may need. Without its sinks, a body still serves as a caller.
void keepBody(Function& function, Program& program, const OriginTable& origins) {
  function.hasOpenSinks = hasOpenSinks(program);
  const bool isCalled = !function.symbol.name.empty() || !function.boundAs.empty();
  if (!isCalled && program.calls.empty() && function.outcome) return;
  markUses(program);
  function.needsCallees = needsCallees(program);
  std::optional<Body> body =
      slice(program, origins, {.openSinks = true, .uses = true, .calls = true});
  function.carriesSinks = body.has_value();
  if (!body) body = slice(program, origins, {.calls = true});
  if (body) function.body = encode(*body);
}

}  // namespace

void FragmentBuilder::addGaps(const Program& program) {
  const auto addGap = [&](GapKind kind, OriginId origin, std::string reason) {
    Origin place = origins_.describe(origin);
    if (place.thirdParty) place = origins_.describe(program.entry);
    file().addGap({kind, place.site.file, place.site.line, std::move(reason)});
  };
  for (const ProgramGap& gap : program.gaps) addGap(gap.kind, gap.origin, gap.reason);
  // A value that only chooses between two others cannot make either wrap.
  Traversal traversal(program.values);
  for (const Sink& sink : program.sinks) {
    if (sink.kind == SinkKind::Size || sink.kind == SinkKind::Divisor) continue;
    traversal.visit(
        sink.value, [&](ValueId id) { return !program[id].type.isBool(); },
        [&](ValueId id) {
          const Value& value = program[id];
          if (!value.isUnread) return;
          const OriginId origin = value.origin == kNoOrigin ? sink.origin : value.origin;
          addGap(GapKind::Unresolved, origin,
                 quote(value.name.empty() ? origins_.describe(origin).text : value.name) +
                     " reaches index arithmetic, and its definition or type was not found");
        });
  }
}

Function& FragmentBuilder::add(Function function, Program program,
                               const std::optional<Reason>& doubt) {
  for (const CallSite& call : program.calls) function.callees.insert(call.callee.name);
  const bool mayWait = function.isFollowedHere && !function.escapes && function.boundAs.empty() &&
                       function.exposure <= Exposure::Project;
  if (mayWait || (isContext_ && !doubt)) {
    closePlainSinks(program);
    keepBody(function, program, origins_);
  }
  if (!function.carriesSinks && !(isContext_ && doubt)) {
    if (!doubt) {
      addGaps(program);
      siblings_.observe(program);
    }
    if (effort_.repeats) effort_.repeats->close(program, origins_, function, doubt);
    function.outcome = checker_.check(program, origins_, doubt);
    observe_(program, function.outcome->faults);
    keepBody(function, program, origins_);
    // Deciding it again would lose the doubt.
    function.carriesSinks &= !doubt;
  }
  return fragment().functions.emplace_back(std::move(function));
}

UnitAnalysis FragmentBuilder::finish(const Repairer& repairer) && {
  std::vector<Candidate*> faults;
  for (Function& function : fragment().functions)
    if (function.outcome)
      for (Candidate& fault : function.outcome->faults) faults.push_back(&fault);
  for (Candidate* fault : faults) fault->sibling = siblings_.siblingOf(fault->kernel);
  // The syntax tree is gone by the link step, so edits are made for the findings of the file alone.
  if (repairer) repairFaults(faults, repairer);
  for (Candidate* fault : faults) fault->chain = {};
  return std::move(unit_);
}

}  // namespace widthlint
