#include "checks/link/Symbols.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint {

std::string plainNameOf(const std::string& symbol) {
  const llvm::StringRef name = llvm::StringRef(symbol).rsplit('/').first;
  return name.substr(name.rfind(':') + 1).str();
}

std::vector<Definition> definitionsOf(const Symbol& callee, const Project::Files& files) {
  std::vector<Definition> found;
  for (const Fragment* file : files.fragments)
    for (const Function& function : file->functions)
      if (function.hasSymbol(callee.name)) found.push_back({file, &function});
  const auto isExact = [&](Definition each) { return each.function->symbol == callee; };
  if (llvm::any_of(found, isExact)) std::erase_if(found, std::not_fn(isExact));
  return found;
}

}  // namespace widthlint
