#pragma once

// A call's sizes as its caller would write them: `x = [1, 40, 430186, 128]`, and not four axes.

#include "checks/analysis/Bounds.h"
#include "checks/sizes/Structure.h"

namespace widthlint {

/// False for what only the model has, such as further axes of size 1.
bool isWorthNaming(const Value& size, Int value);

/// The axes that the code does not name are shown by the count that they are a part of:
/// "x.numel()". Nothing for any other size.
std::optional<std::string> countNamedFor(const Value& size);

/// The product of the axes of the tensor that `size` belongs to.
Int elementsOfTensor(const Structure& structure, ValueId size,
                     llvm::function_ref<Int(ValueId)> valueOf);

/// One item for each shape or other size, the growing one first. Tensors of one shape share one.
std::vector<std::string> spellArguments(const Structure& structure, const BreakingCall& call,
                                        llvm::function_ref<std::string(ValueId)> nameOf);

}  // namespace widthlint
