#pragma once

// The way down the call graph: a callee's results and guards, and what it does with its arguments,
// come back to its caller. A call whose callee is not known, or not the only one of its name, stays
// as the front end left it, with unknown results.

#include <memory>

#include "checks/link/Project.h"
#include "checks/link/Splicer.h"

namespace widthlint {

class Callees {
 public:
  /// What the spliced calls must bear on: the calls of one function, or else the sinks.
  struct Goal {
    std::optional<std::string> callee;
  };

  explicit Callees(Project& project) : project_(project) {}

  /// The function's body with its callees' effects and uses, if they bear on its sinks.
  std::optional<Body> withRelevantCallees(Definition caller);
  /// The same with only the effects, whatever they bear on. Given a `callee`, other files are read
  /// only for the calls that bear on its calls.
  Body withEffects(Definition caller, const std::optional<std::string>& callee);

 private:
  using Summary = std::shared_ptr<const Body>;
  enum class Part { Effects, Uses };
  /// With how many more files outside the run's paths it may look into.
  using Key = std::tuple<const Function*, Part, unsigned>;

  Splicer splice(Definition caller, unsigned reach, bool effects,
                 llvm::function_ref<bool(const Program&, const CallSite&)> wantsUses,
                 const std::optional<Goal>& goal = std::nullopt);
  Summary summaryOf(const Symbol& symbol, const Fragment& user, Part part, unsigned reach);

  Project& project_;
  std::map<Key, Summary> summaries_;
  /// Those that a recursion cut short. They depend on where it began, so they last only until the
  /// outermost summary is done.
  std::map<Key, Summary> partial_;
  std::set<const Function*> open_;
  size_t recursions_ = 0;
};

}  // namespace widthlint
