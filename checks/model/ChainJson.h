#pragma once

#include "checks/model/Chain.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace widthlint {

constexpr int kChainVersion = 1;

/// Nodes refer to each other by position. Integers that can pass 2^53 are decimal strings.
llvm::json::Value toJson(const Chain& chain);
llvm::json::Value toJson(const Witness& witness);

/// A chain that is read without error is safe to evaluate: every reference is to an earlier node.
llvm::Expected<Chain> chainFromJson(const llvm::json::Value& json);

/// Requires a value of the right type for each input of `chain`. The claimed outcome may be absent.
llvm::Expected<Witness> witnessFromJson(const llvm::json::Value& json, const Chain& chain);

}  // namespace widthlint
