#pragma once

#include <optional>
#include <span>

#include "checks/model/EmbeddedFile.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint {

/// The headers in standins/.
std::span<const EmbeddedFile> standInFiles();

constexpr llvm::StringLiteral kRuntimeStandIn = "cuda_runtime.h";
constexpr llvm::StringLiteral kCxxStandIn = "std/library.h";
/// These are most of an ordinary file's tokens, and are precompiled in this order (Preamble.h).
constexpr llvm::StringLiteral kLargeStandIns[] = {kRuntimeStandIn, kCxxStandIn, "torch.h"};

struct StandIn {
  enum class Use {
    Always,        ///< The real header needs its own compiler, or is huge and holds no sizes.
    UnlessCopied,  ///< The real one is slow and tells no more, but a project's copy wins.
    WithoutTorch,  ///< Only where PyTorch is not installed.
    AsLastResort,  ///< Only where the real one is absent.
  };
  /// None if the header declares nothing that bears on sizes.
  std::optional<llvm::StringRef> file;
  Use use = Use::Always;
  bool isSketch = false;  ///< The real header would tell more, and counts as missing.
};

/// What stands in for `#include <spelling>`, if anything does.
const StandIn* findStandIn(llvm::StringRef spelling);

/// Whether `name` belongs to an API of which the stand-ins declare only the part that bears on
/// sizes. Not knowing such a name loses nothing.
bool belongsToStandIn(llvm::StringRef name);

}  // namespace widthlint
