#pragma once

#include "checks/model/Layout.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class DataLayout;
class Type;
}  // namespace llvm

namespace widthlint {

/// For modules that state none. LLVM's own default aligns i64 to 4 bytes, as no 64-bit host does.
inline constexpr llvm::StringLiteral kHostDataLayout = "e-i64:64-i128:128-f80:128";

struct IrSlot {
  llvm::Type* type = nullptr;
  Site site;
};

/// `result` has a null or void type if there is none.
Signature irSignature(llvm::StringRef name, const Site& site, llvm::ArrayRef<IrSlot> parameters,
                      const IrSlot& result, const llvm::DataLayout& dataLayout);

}  // namespace widthlint
