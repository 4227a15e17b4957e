#include "driver/gate/impact/Callees.h"

#include "checks/link/EntryPoints.h"
#include "checks/link/Symbols.h"

namespace widthlint {

std::vector<Site> vouchedCallees(const std::set<std::string>& symbols, LinkedProject& project) {
  std::vector<Site> sites;
  std::set<std::string> seen = symbols;
  std::vector<std::string> open(symbols.begin(), symbols.end());
  const auto add = [&](const std::string& symbol) {
    if (seen.insert(symbol).second) open.push_back(symbol);
  };
  const Fragment caller;
  while (!open.empty()) {
    const std::string symbol = std::move(open.back());
    open.pop_back();
    const Project::Files files =
        llvm::is_contained(symbol, '/')
            ? project.definersOf(plainNameOf(symbol), caller, /*mayLeave=*/true)
            : project.bindersOf(symbol);
    for (const Fragment* file : files.fragments) {
      for (const Binding& binding : file->bindings)
        if (binding.name == symbol) add(binding.symbol);
      for (const Function& function : file->functions) {
        const bool isMeant =
            function.hasSymbol(symbol) || llvm::is_contained(function.boundAs, symbol);
        const bool hasQuestions = function.hasOpenSinks || function.needsCallees;
        if (!isMeant || (!hasQuestions && function.callees.empty() && function.body) ||
            callerCoverageOf({file, &function}, project).kind == CallerCoverage::Kind::Entry)
          continue;
        if (hasQuestions || !function.body) sites.push_back(function.site);
        std::ranges::for_each(function.callees, add);
      }
    }
  }
  return sites;
}

}  // namespace widthlint
