#include "checks/frontend/abi/ir/Consumer.h"

#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

llvm::StringRef withoutExportPrefix(llvm::StringRef symbol) {
  return symbol.substr(symbol.find(kCInterfaceMarker));
}

}  // namespace

const Signature* findConsumer(std::span<const Signature> functions, llvm::StringRef symbol) {
  // MLIR's execution engine adds `_mlir_NAME`, which unpacks `void **` and calls NAME.
  const auto unpacks = [&](const Signature& function) {
    return llvm::any_of(functions, [&](const Signature& inner) {
      return function.symbol == "_mlir_" + inner.symbol;
    });
  };
  const Signature* found = nullptr;
  for (const Signature& function : functions) {
    if (symbol == "_mlir_" + function.symbol) return &function;
    if (!found && withoutExportPrefix(function.symbol) == withoutExportPrefix(symbol) &&
        !unpacks(function))
      found = &function;
  }
  return found;
}

}  // namespace widthlint
