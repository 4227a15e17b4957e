#include "checks/link/Linker.h"

#include <deque>

#include "checks/link/Callees.h"
#include "checks/link/EntryPoints.h"
#include "checks/link/OwnFaults.h"
#include "checks/link/Slice.h"
#include "checks/link/Symbols.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using Kind = CallerCoverage::Kind;

/// Past this many callers on all the ways up from one function, it is taken for an entry point.
constexpr size_t kMostContexts = 96;
/// Of one function's questions in all its callers, since those of a whole batch are held at once.
constexpr size_t kMostBytesOfContexts = 4 << 20;
/// The same for the values that the calls in one caller add.
constexpr size_t kMostValuesInContext = 400'000;

/// The open questions of a function, in the context of `owner`: itself, or a caller.
struct Context {
  size_t file = 0;  ///< Among the results.
  const Function* origin = nullptr;
  Definition owner;
  std::vector<const Function*> path;  ///< From `origin` to `owner`.
  std::optional<std::string> body;    ///< None if the questions cannot be carried.
  std::optional<Outcome> decided;
  bool hasFailed = false;
  bool hasEnded = false;  ///< It goes up to no caller.

  /// Null if there is none yet. A function's own is not copied, since most of it is never reported.
  const Outcome* outcome() const {
    if (decided) return &*decided;
    return path.size() == 1 && origin->outcome ? &*origin->outcome : nullptr;
  }
};

/// A context whose callers are being decided.
struct Step {
  Context context;
  std::vector<Context> callers;
};

bool isAllSafe(const Outcome& outcome) {
  return outcome.faults.empty() && outcome.gaps.empty() &&
         llvm::all_of(llvm::make_second_range(outcome.accesses),
                      [](Safety safety) { return safety == Safety::Safe; });
}

class Linker {
 public:
  explicit Linker(Project& project) : project_(project) {}

  std::vector<LinkedFile> run(std::span<Fragment* const> files) && {
    for (Fragment* file : files) {
      for (Function& function : file->functions)
        if (function.outcome) spareOutcomes_[&function] = &*function.outcome;
      add(file);
      namedFiles_.insert(llvm::sys::path::filename(file->path));
    }
    for (size_t next = 0; next < results_.size();) {
      std::vector<Context> contexts = start(std::exchange(next, results_.size()));
      while (!contexts.empty()) contexts = goUp(std::move(contexts));
    }
    // Faults are large, so growing their lists step by step would cost more than filling them.
    std::vector<size_t> faults(results_.size());
    for (const auto& [context, kind] : ended_)
      if (context.outcome()) faults[context.file] += context.outcome()->faults.size();
    for (const auto [result, count] : llvm::zip(results_, faults))
      result.outcome.faults.reserve(count);
    for (auto& [context, kind] : ended_) report(std::move(context), kind);
    return std::move(results_);
  }

 private:
  void add(const Fragment* file) {
    if (added_.insert(file).second) results_.push_back({file});
  }

  /// For a function of a file that is only context. Origins may spell a folder in another way.
  bool expandsNamedCode(const Function& function) const {
    if (function.outcome) return true;
    return function.body &&
           llvm::any_of(decodeBody(*function.body).origins, [&](const Origin& origin) {
             return namedFiles_.contains(llvm::sys::path::filename(origin.site.file));
           });
  }

  const CallerCoverage& coverage(Definition definition) {
    const auto [entry, isNew] = coverages_.try_emplace(definition.function);
    if (isNew) entry->second = callerCoverageOf(definition, project_);
    return entry->second;
  }

  /// The search for faults costs most, and only the last caller's are reported.
  CheckGoal goalOf(const Context& context) {
    if (context.path.size() == 1) return CheckGoal::Faults;
    return context.hasEnded || isLast(context) ? CheckGoal::FinalFaults : CheckGoal::Proofs;
  }

  /// Decides the bodies of `contexts`. Those that fail keep the outcome that they have. Of proofs
  /// alone, a context gets an outcome only if all is safe.
  void decide(std::span<Context* const> contexts) {
    std::vector<Project::Task> tasks;
    for (Context* context : contexts)
      tasks.push_back({results_[context->file].fragment, context->origin->site,
                       std::move(context->body).value_or(""), goalOf(*context)});
    project_.decide(tasks);
    for (const auto [context, task] : llvm::zip(contexts, tasks)) {
      context->hasFailed = !task.outcome;
      const bool isOpen =
          task.outcome && task.goal == CheckGoal::Proofs && !task.outcome->unsure.empty();
      // An open context may still end here, and must then be decided.
      context->body = isOpen && !task.rest ? std::move(task.body) : std::move(task.rest);
      if (!task.outcome || isOpen) continue;
      const OwnFaults& own = ownFaults_.try_emplace(task.home, *task.home).first->second;
      for (Candidate& fault : task.outcome->faults) own.complete(fault);
      context->decided = std::move(task.outcome);
    }
  }

  /// The questions of the files from `first` on, with what their callees ensure.
  std::vector<Context> start(size_t first) {
    std::vector<Context> contexts;
    std::vector<size_t> changed;
    for (size_t file = first, end = results_.size(); file < end; ++file) {
      const Fragment* fragment = results_[file].fragment;
      for (const Function& function : fragment->functions) {
        if (function.outcome)
          for (const auto& [site, safety] : function.outcome->accesses)
            addAccess(results_[file].outcome.accesses, site, Safety::Safe);
        if (!function.hasOpenSinks && !function.needsCallees) continue;
        if (!fragment->isNamed && !expandsNamedCode(function)) continue;
        const Definition definition{fragment, &function};
        Context context{file,
                        &function,
                        definition,
                        {&function},
                        function.carriesSinks ? function.body : std::nullopt};
        const bool mayChange = function.needsCallees && function.carriesSinks &&
                               (!function.isInline || coverage(definition).kind != Kind::Covered);
        if (const auto body = mayChange ? callees_.withRelevantCallees(definition) : std::nullopt) {
          context.body = encode(*body);
          changed.push_back(contexts.size());
        }
        contexts.push_back(std::move(context));
      }
    }
    decide(llvm::map_to_vector(changed, [&](size_t index) { return &contexts[index]; }));
    return contexts;
  }

  /// What of a caller leads up to its calls of one callee.
  const std::string& bodyOf(const CallerCoverage::Caller& caller) {
    const auto [part, isNew] = callerParts_.try_emplace({caller.function, caller.callee});
    if (!isNew) return part->second;
    if (project_.readsOnDemand())
      return part->second =
                 encode(sliceCalls(callees_.withEffects(caller, caller.callee), caller.callee));
    const auto [whole, isFirst] = callerBodies_.try_emplace(caller.function);
    if (isFirst) whole->second = encode(callees_.withEffects(caller, std::nullopt));
    return part->second = encode(sliceCalls(decodeBody(whole->second), caller.callee));
  }

  /// The question in the context of one caller. Nothing if that is too large.
  std::optional<Context> inContext(const Context& context, const Body& callee,
                                   const CallerCoverage::Caller& caller) {
    Splicer splicer(decodeBody(bodyOf(caller)));
    for (size_t index = 0; index < splicer.program().calls.size(); ++index) {
      const Symbol& called = splicer.program().calls[index].callee;
      if (called.name != caller.callee || !mayReach(called, context.owner)) continue;
      splicer.addOpenSinks(index, callee, *context.owner.file, project_);
      if (splicer.program().values.size() > kMostValuesInContext) return std::nullopt;
    }
    const Body whole = std::move(splicer).finish();
    const std::optional<Body> body =
        slice(whole.program, whole, {.openSinks = true, .mostValues = kMostValuesInContext});
    if (!body) return std::nullopt;
    Context result{context.file, context.origin, caller, context.path};
    result.path.push_back(caller.function);
    if (!body->program.sinks.empty()) result.body = encode(*body);
    return result;
  }

  bool mayReach(const Symbol& called, Definition callee) {
    const Function& function = *callee.function;
    if (!function.hasSymbol(called.name) || called == function.symbol) return true;
    return llvm::none_of(
        definitionsOf(called, project_.definersOf(function.name, *callee.file, true)),
        [&](Definition other) { return other.function->symbol == called; });
  }

  /// Whether no caller can answer for the questions, whatever they are.
  bool isLast(const Context& context) {
    const Function& function = *context.owner.function;
    // Who expands an inline caller does not name the callee, and so was not looked for.
    return (function.isInline && &function != context.origin) ||
           coverage(context.owner).kind == Kind::Entry;
  }

  /// Nothing if the callers cannot answer for the question.
  std::optional<std::vector<Context>> callersOf(const Context& context) {
    if (isLast(context)) return std::nullopt;
    const CallerCoverage& owner = coverage(context.owner);
    const Function& function = *context.owner.function;
    std::vector<Context> callers;
    if (owner.callers.empty()) return callers;
    callerCounts_[context.origin] += owner.callers.size();
    if (!context.body || callerCounts_[context.origin] > kMostContexts) return std::nullopt;
    const Body callee = sliceQuestions(decodeBody(*context.body));
    bool isReached = function.isFollowedHere;
    for (const CallerCoverage::Caller& caller : owner.callers) {
      // A recursion may come back with other sizes.
      if (llvm::is_contained(context.path, caller.function)) return std::nullopt;
      std::optional<Context> next = inContext(context, callee, caller);
      if (!next) return std::nullopt;
      if (!next->body) continue;
      size_t& bytes = contextBytes_[context.origin];
      bytes += next->body->size();
      if (bytes > kMostBytesOfContexts) return std::nullopt;
      isReached = true;
      callers.push_back(std::move(*next));
    }
    return isReached ? std::optional(std::move(callers)) : std::nullopt;
  }

  std::vector<Context> goUp(std::vector<Context> contexts) {
    std::deque<Step> steps;
    std::vector<Context*> undecided;
    std::deque<std::pair<Context, Kind>> ended;
    for (Context& context : contexts) {
      if (context.outcome() && isAllSafe(*context.outcome())) continue;
      if (context.path.size() == 1)
        for (const Fragment* follower : coverage(context.owner).followers)
          if (!follower->isNamed) add(follower);
      std::optional<std::vector<Context>> callers = callersOf(context);
      if (!callers) {
        ended.emplace_back(std::move(context), Kind::Entry);
        continue;
      }
      Step& step = steps.emplace_back(std::move(context), std::move(*callers));
      for (Context& caller : step.callers) undecided.push_back(&caller);
    }
    decide(undecided);

    std::vector<Context> next;
    for (Step& step : steps) {
      const bool hasFailed =
          llvm::any_of(step.callers, [](const Context& caller) { return caller.hasFailed; });
      if (!hasFailed) std::ranges::move(step.callers, std::back_inserter(next));
      const Kind kind = hasFailed ? Kind::Entry : coverage(step.context.owner).kind;
      if (hasFailed || step.context.path.size() == 1)
        ended.emplace_back(std::move(step.context), kind);
    }
    undecided.clear();
    for (auto& [context, kind] : ended) {
      context.hasEnded = true;
      if (!context.outcome() && kind != Kind::Covered) undecided.push_back(&context);
    }
    decide(undecided);
    for (auto& [context, kind] : ended) {
      if (context.path.size() > 1 && context.outcome())
        unsure_[context.origin].insert(context.outcome()->unsure.begin(),
                                       context.outcome()->unsure.end());
      context.body.reset();
      ended_.emplace_back(std::move(context), kind);
    }
    return next;
  }

  void report(Context context, Kind kind) {
    Outcome& result = results_[context.file].outcome;
    const Function& function = *context.owner.function;
    // Its callers were read with the branches that their own flags select.
    const bool isUnseen = function.isInline && function.isInOtherBranch;
    if (!context.outcome()) {
      if (kind != Kind::Covered)
        result.gaps.push_back({GapKind::Budget, function.site.file, function.site.line,
                               "the analysis of '" + function.name + "' did not finish"});
      return;
    }
    const std::set<std::string>& unsure = unsure_[context.origin];
    Outcome* spare = context.decided ? &*context.decided : spareOutcomes_.lookup(context.origin);
    for (const auto [index, fault] : llvm::enumerate(context.outcome()->faults)) {
      // A caller in whose context the search fails has ruled nothing out.
      const bool stands =
          kind == Kind::Entry || (isUnseen && function.isKernel) ||
          unsure.contains(fault.subjectSite ? *fault.subjectSite : keyOf(fault.finding.site));
      if (!stands && kind == Kind::Covered && !isUnseen) continue;
      if (spare)
        result.faults.push_back(std::move(spare->faults[index]));
      else
        result.faults.push_back(fault);
      if (stands) continue;
      result.faults.back().finding.reasons.push_back(
          because(isUnseen ? ReasonKind::OtherBranch : ReasonKind::GuardedByCallers));
      result.faults.back().evidence.isReachable = false;
    }
    if (kind == Kind::Covered && !isUnseen) return;
    addAccesses(result.accesses, context.outcome()->accesses);
    llvm::append_range(result.gaps, context.outcome()->gaps);
  }

  Project& project_;
  Callees callees_{project_};
  std::vector<LinkedFile> results_;
  std::vector<std::pair<Context, Kind>> ended_;
  std::map<const Function*, std::set<std::string>> unsure_;  ///< By the origin.
  std::map<const Fragment*, OwnFaults> ownFaults_;
  std::set<const Fragment*> added_;
  /// Those of the files to link, which need no copy. Another batch may ask a context's file again.
  llvm::DenseMap<const Function*, Outcome*> spareOutcomes_;
  llvm::StringSet<> namedFiles_;
  std::map<const Function*, CallerCoverage> coverages_;
  std::map<const Function*, std::string> callerBodies_;  ///< With their callees' effects.
  std::map<std::pair<const Function*, std::string>, std::string> callerParts_;  ///< By the callee.
  std::map<const Function*, size_t> callerCounts_;
  std::map<const Function*, size_t> contextBytes_;
};

}  // namespace

std::vector<LinkedFile> link(std::span<Fragment* const> files, Project& project) {
  return Linker(project).run(files);
}

}  // namespace widthlint
