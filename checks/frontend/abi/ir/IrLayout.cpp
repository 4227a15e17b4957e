#include "checks/frontend/abi/ir/IrLayout.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/Support/raw_ostream.h"

namespace widthlint {
namespace {

/// Keeps the recursion within the stack, whatever the module holds.
constexpr unsigned kDeepestNesting = 64;

uint64_t elementCount(const llvm::Type& type) {
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(&type))
    return vector->getNumElements();
  return type.getArrayNumElements();
}

bool isSequence(const llvm::Type& type) {
  return llvm::isa<llvm::ArrayType, llvm::FixedVectorType>(type);
}

/// Whether the type has a size, and few enough parts for that size not to overflow.
bool canFlatten(const llvm::Type& type, uint64_t& budget, unsigned depth) {
  if (budget == 0 || depth > kDeepestNesting) return false;
  --budget;
  if (const auto* record = llvm::dyn_cast<llvm::StructType>(&type)) {
    return !record->isOpaque() && llvm::all_of(record->elements(), [&](const llvm::Type* element) {
      return canFlatten(*element, budget, depth + 1);
    });
  }
  if (!isSequence(type)) return type.isIntOrPtrTy() || type.isFloatingPointTy();
  // The elements of a vector share bytes unless their width is a whole number of them.
  if (type.isVectorTy() && type.getScalarSizeInBits() % 8 != 0) return false;
  for (uint64_t index = 0; index < std::max<uint64_t>(elementCount(type), 1); ++index) {
    if (!canFlatten(*type.getContainedType(0), budget, depth + 1)) return false;
  }
  return true;
}

std::string spell(const llvm::Type& type) {
  std::string text;
  llvm::raw_string_ostream out(text);
  type.print(out, /*IsForDebug=*/false, /*NoDetails=*/true);
  return text;
}

void flatten(llvm::Type* type, uint64_t offset, const llvm::DataLayout& dataLayout, Layout& into) {
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    const llvm::StructLayout* layout = dataLayout.getStructLayout(record);
    for (auto [index, element] : llvm::enumerate(record->elements()))
      flatten(element, offset + layout->getElementOffset(index), dataLayout, into);
  } else if (isSequence(*type)) {
    llvm::Type* element = type->getContainedType(0);
    const uint64_t step = type->isVectorTy() ? dataLayout.getTypeStoreSize(element)
                                             : dataLayout.getTypeAllocSize(element);
    for (uint64_t index = 0; index < elementCount(*type); ++index)
      flatten(element, offset + index * step, dataLayout, into);
  } else {
    const LeafKind kind = type->isPointerTy()   ? LeafKind::Pointer
                          : type->isIntegerTy() ? LeafKind::Integer
                                                : LeafKind::Float;
    into.leaves.push_back({.type = type->isPointerTy() ? "ptr" : spell(*type),
                           .kind = kind,
                           .offset = offset,
                           .size = dataLayout.getTypeStoreSize(type)});
  }
}

Layout layOut(const IrSlot& slot, std::string name, const llvm::DataLayout& dataLayout) {
  Layout layout{.name = std::move(name), .site = slot.site};
  uint64_t budget = kMostLeaves;
  if (!canFlatten(*slot.type, budget, 0) ||
      dataLayout.getTypeAllocSize(slot.type) > kLargestLayout) {
    layout.unknownBecause = "its IR type is too large, or has no fixed layout";
    return layout;
  }
  layout.type = spell(*slot.type);
  layout.size = dataLayout.getTypeAllocSize(slot.type);
  flatten(slot.type, 0, dataLayout, layout);
  return layout;
}

}  // namespace

Signature irSignature(llvm::StringRef name, const Site& site, llvm::ArrayRef<IrSlot> parameters,
                      const IrSlot& result, const llvm::DataLayout& dataLayout) {
  Signature signature{.symbol = name.str(), .name = name.str(), .site = site, .defined = true};
  for (auto [index, parameter] : llvm::enumerate(parameters))
    signature.slots.push_back(
        layOut(parameter, "argument " + std::to_string(index + 1), dataLayout));
  signature.hasResult = result.type && !result.type->isVoidTy();
  if (signature.hasResult) signature.slots.push_back(layOut(result, "result", dataLayout));
  return signature;
}

}  // namespace widthlint
