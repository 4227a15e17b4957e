#include "checks/engine/FragmentBuilder.h"

#include "checks/engine/Variants.h"
#include "checks/link/Slice.h"
#include "checks/model/Traversal.h"
#include "checks/rules/Questions.h"

namespace widthlint {
namespace {

/// This bounds what the cache and the link step hold. A larger function keeps no body.
constexpr size_t kMostValuesOfWholeEntry = 400'000;

/// Proposes no call, so that only what ranges rule out is safe.
class NoCalls : public Bounds {
 public:
  std::vector<Limit> facts(const Query& /*query*/, Problem& /*problem*/) override { return {}; }
  Result findFailure(Ranges& /*ranges*/, const Trial& /*trial*/) override { return {}; }
};

/// Most are the counters of loops over a tile, which every later question would look at again.
void closeByRanges(Program& program) {
  Examiner examiner(program);
  NoCalls bounds;
  size_t work = 0;
  for (Sink& sink : program.sinks)
    if (std::exchange(sink.isOpen, false))
      forEachQuestion(
          program, examiner, sink, work, [&](Question question, const Obligation& subject) {
            sink.isOpen =
                sink.isOpen ||
                examiner.findCall(question, sink, subject, bounds, false).verdict != Verdict::Safe;
          });
}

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
  const bool isCalled = function.symbol || !function.boundAs.empty();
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

std::vector<Gap> FragmentBuilder::gapsOf(const Program& program) const {
  std::vector<Gap> gaps;
  const auto addGap = [&](GapKind kind, OriginId origin, std::string reason) {
    Origin place = origins_.describe(origin);
    if (place.thirdParty) place = origins_.describe(program.entry);
    gaps.push_back({kind, place.site.file, place.site.line, std::move(reason)});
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
          const std::string what =
              quote(value.name.empty() ? origins_.describe(origin).text : value.name) +
              " reaches index arithmetic, and ";
          if (isCutOffCall_(origin))
            addGap(GapKind::Budget, origin,
                   what + "was not followed: it is recursive, or past the budget");
          else
            addGap(GapKind::Unresolved, origin, what + "its definition or type was not found");
        });
  }
  return gaps;
}

void FragmentBuilder::keepWhole(Function& function, Program& program) {
  std::vector<Gap>& gaps = function.outcome.emplace().gaps = gapsOf(program);
  function.computes = !program.launches.empty() ||
                      (!program.loops.empty() && llvm::any_of(program.sinks, [&](const Sink& sink) {
                        return sink.kind == SinkKind::Access && !program.constantOf(sink.value);
                      }));
  std::set<OriginId> afterUnsolvedLoops;
  for (const Sink& update : unsolvedUpdates(program)) afterUnsolvedLoops.insert(update.origin);
  closePlainSinks(program);

  if (effort_.repeats)
    effort_.repeats->close(program, Repeats::hashesOf(program, origins_, function, {}));
  mergeVariants(program, origins_);
  // In Triton, the guard that an argument fits 32 bits is no fact about the call.
  if (!program.hasInferredWidths) closeByRanges(program);
  for (Sink& sink : program.sinks) sink.isOpen |= afterUnsolvedLoops.contains(sink.origin);
  if (const std::optional<Body> body = slice(
          program, origins_,
          {.openSinks = true, .calls = true, .names = true, .mostValues = kMostValuesOfWholeEntry}))
    function.body = encode(*body);
  else
    gaps.push_back({GapKind::Budget, function.site.file, function.site.line,
                    quote(function.name) + " is too large to keep"});
}

Function& FragmentBuilder::add(Function function, Program program,
                               const std::optional<Reason>& doubt) {
  for (const CallSite& call : program.calls) function.callees.insert(call.callee.name);
  if (keepsEntriesWhole_) {
    keepWhole(function, program);
    return fragment().functions.emplace_back(std::move(function));
  }
  std::optional<Repeats::Hashes> hashes;
  if (effort_.repeats) hashes = Repeats::hashesOf(program, origins_, function, doubt);
  if (hashes && !effort_.repeats->isNew(*hashes)) {
    // As a second caller or definition it would only multiply the link step's work.
    observe_(program, {});
    function.symbol.reset();
    function.callees.clear();
    function.outcome.emplace();
    return fragment().functions.emplace_back(std::move(function));
  }
  const bool mayWait =
      function.isFollowedHere && !function.escapes && function.boundAs.empty() &&
      (function.exposure == Exposure::File || function.exposure == Exposure::Project);
  if (mayWait || (isContext_ && !doubt)) {
    closePlainSinks(program);
    keepBody(function, program, origins_);
  }
  if (!function.carriesSinks && !(isContext_ && doubt)) {
    if (!doubt) {
      for (Gap& gap : gapsOf(program)) file().addGap(std::move(gap));
      siblings_.observe(program);
    }
    if (hashes) effort_.repeats->close(program, *hashes);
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
  for (Function& function : fragment().functions) {
    if (!function.outcome) continue;
    Outcome& outcome = *function.outcome;
    function.isSafe = outcome.faults.empty() && outcome.gaps.empty() && outcome.unsure.empty();
    for (Candidate& fault : outcome.faults) faults.push_back(&fault);
  }
  for (Candidate* fault : faults) fault->sibling = siblings_.siblingOf(fault->kernel);
  // The syntax tree is gone by the link step, so edits are made for the findings of the file alone.
  if (repairer) repairFaults(faults, repairer);
  for (Candidate* fault : faults) {
    fault->chain = {};
    packChain(*fault);
  }
  return std::move(unit_);
}

}  // namespace widthlint
