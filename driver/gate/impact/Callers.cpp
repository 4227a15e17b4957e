#include "driver/gate/impact/Callers.h"

#include "checks/link/Slice.h"
#include "checks/link/Symbols.h"

namespace widthlint {
namespace {

/// Whether a sink, a call or the function's own end can be reached only through the call.
bool guardsAnything(const Program& program, size_t index) {
  const auto isBehind = [&](GuardId guard) {
    return guard != kUnreachable && program.isUnder(guard, program.calls[index].guard);
  };
  return isBehind(program.interface.exit) ||
         llvm::any_of(
             program.sinks,
             [&](const Sink& sink) { return sink.callsBefore > index && isBehind(sink.guard); }) ||
         llvm::any_of(llvm::drop_begin(program.calls, index + 1),
                      [&](const CallSite& call) { return isBehind(call.guard); });
}

bool reliesOn(const Function& caller, const std::string& symbol, SummaryChange change) {
  if (!caller.callees.contains(symbol)) return false;
  if (!caller.body) return false;  // The link step splices nothing into it.
  const Program program = decodeBody(*caller.body).program;
  return llvm::any_of(llvm::enumerate(program.calls), [&](const auto& each) {
    const CallSite& call = each.value();
    return call.callee.name == symbol && call.guard != kUnreachable &&
           ((change.outputs && !outputsOf(program, call).empty()) ||
            (change.checks && guardsAnything(program, each.index())) ||
            (change.uses && passesNarrowResult(program, call)));
  });
}

}  // namespace

std::optional<std::vector<Site>> relyingCallers(const std::string& symbol, SummaryChange change,
                                                LinkedProject& project) {
  std::optional<std::vector<Site>> sites;
  for (const Fragment* home : project.definersOf(plainNameOf(symbol), Fragment(), true).fragments)
    for (const Function& function : home->functions) {
      if (!function.hasSymbol(symbol)) continue;
      const Project::Files users = project.callersOf(function, *home);
      if (!users.isComplete) return std::nullopt;
      if (!sites) sites.emplace();
      for (const Fragment* file : users.fragments) {
        const auto callsIt = [&](const Function& caller) {
          return caller.callees.contains(symbol);
        };
        if (file->hasFailed || (file->lostCode && llvm::none_of(file->functions, callsIt)))
          return std::nullopt;
        for (const Function& caller : file->functions)
          if (reliesOn(caller, symbol, change)) sites->push_back(caller.site);
      }
    }
  return sites;
}

}  // namespace widthlint
