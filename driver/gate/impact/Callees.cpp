#include "driver/gate/impact/Callees.h"

#include "checks/config/FileKinds.h"
#include "checks/link/Symbols.h"
#include "driver/report/Paths.h"

namespace widthlint {

llvm::Error addCallees(const std::set<std::string>& symbols,
                       const std::map<std::string, SourceFile>& sources, const Reach::Parts& judged,
                       Analyses& analyses, Reach& reach) {
  std::set<std::string> seen = symbols;
  std::vector<std::string> open(symbols.begin(), symbols.end());
  const auto add = [&](const std::string& symbol) {
    if (seen.insert(symbol).second) open.push_back(symbol);
  };
  while (!open.empty()) {
    const std::string symbol = std::move(open.back());
    open.pop_back();
    const bool isBinding = !llvm::is_contained(symbol, '/');
    const auto isMeant = [&](const Function& function) {
      return function.symbol.name == symbol || llvm::is_contained(function.boundAs, symbol);
    };
    for (const std::string& path :
         isBinding ? reach.filesUsing(symbol) : reach.filesDefining(plainNameOf(symbol))) {
      const SourceFile* source = &sources.at(path);
      if (isHeaderFile(path) || isTestOrExample(relativePath(path, source->projectTop))) continue;
      const auto part = judged.find(path);
      bool asContext = part == judged.end();
      if (auto error = analyses.analyze({&source, 1}, asContext)) return error;
      if (!asContext && !part->second.isWhole())
        asContext =
            llvm::any_of(analyses.find(path)->fragment.functions, [&](const Function& each) {
              return isMeant(each) && each.body.empty() && each.exposure != Exposure::Public;
            });
      if (auto error = analyses.analyze({&source, 1}, asContext)) return error;

      const Fragment& fragment = analyses.find(path, asContext)->fragment;
      for (const Binding& binding : fragment.bindings)
        if (binding.name == symbol) add(binding.symbol);
      for (const Function& function : fragment.functions) {
        if (!isMeant(function) || function.exposure == Exposure::Public) continue;
        if (function.hasOpenSinks || function.needsCallees)
          reach.addLine(Side::After, function.site.file, function.site.line);
        std::ranges::for_each(function.callees, add);
      }
    }
  }
  return llvm::Error::success();
}

}  // namespace widthlint
