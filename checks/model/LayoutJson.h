#pragma once

#include "checks/model/Layout.h"
#include "llvm/Support/JSON.h"

namespace widthlint {

/// The `abi` object of a finding in the JSON report. It holds no paths: the trace has those.
llvm::json::Value toJSON(const LayoutPair& pair);
bool fromJSON(const llvm::json::Value& json, LayoutPair& pair, llvm::json::Path path);

/// Reads the `inputs` of the finding's witness: a value for each of the producer's leaves.
bool readLeafValues(const llvm::json::Value& witness, const LayoutPair& pair,
                    std::map<std::string, Int>& values, llvm::json::Path path);

llvm::json::Value toJSON(const Boundaries& boundaries);
bool fromJSON(const llvm::json::Value& json, Boundaries& boundaries, llvm::json::Path path);

}  // namespace widthlint
