#pragma once

#include "checks/model/Finding.h"
#include "driver/probe/prepare/Pieces.h"
#include "llvm/Support/Error.h"

namespace widthlint::probing {

/// The expression whose value the probe watches: a subscript, a pointer addition or a test.
struct Watch {
  const clang::Expr* expression = nullptr;
  const clang::FunctionDecl* function = nullptr;
};

/// The expression at the end of the finding's trace. Its site's path must be absolute.
llvm::Expected<Watch> findWatch(const Code& code, const Finding& finding);

/// What tells a watched expression from the others in its function, once the file has changed.
struct WatchDescription {
  std::string function;
  std::string words;                 ///< Its identifiers, less casts and types.
  std::optional<std::string> array;  ///< What it subscripts, if it does.
  size_t ordinal = 0;                ///< How many expressions with the same words precede it.
};
WatchDescription describeWatch(const Code& code, const Watch& watch, SinkKind kind);

/// The expression of repaired code that is most like the described one.
llvm::Expected<Watch> findSimilarWatch(const Code& code, const WatchDescription& description,
                                       SinkKind kind);

/// Inserts the hooks of runtime/Observe.cuh. Returns the loop counters that they report.
std::vector<std::string> insertHooks(const Code& code, llvm::ArrayRef<const Piece*> pieces,
                                     const Watch& watch, const Chain& chain,
                                     Insertions& insertions);

}  // namespace widthlint::probing
