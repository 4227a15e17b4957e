#include "checks/frontend/clang/models/LibraryModel.h"

#include "checks/frontend/clang/Lowering.h"

namespace widthlint {

LibraryModel::LibraryModel(Lowering& lowering)
    : lowering_(lowering),
      unit_(lowering.unit_),
      builder_(lowering.builder_),
      variables_(lowering.variables_),
      types_(lowering.types_),
      memory_(lowering.memory_) {}

}  // namespace widthlint
