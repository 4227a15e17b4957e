#pragma once

#include <vector>

#include "checks/model/Origin.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace widthlint {

/// A word with its sigil (`%arg0`, `@run`, `!llvm.ptr`), a string with its quotes, `->`, or one
/// other character. The last token of a file is empty.
struct MlirToken {
  llvm::StringRef text;
  unsigned line = 0;
  unsigned column = 0;
  size_t closer = 0;  ///< For `(`, `[` and `{`: the index of the token that closes it.
};

/// Fails unless strings end and brackets pair up, which is how a cut or garbled file shows.
llvm::Expected<std::vector<MlirToken>> tokenizeMlir(llvm::MemoryBufferRef module);

llvm::Error mlirError(llvm::MemoryBufferRef module, const MlirToken& at, const llvm::Twine& why);

}  // namespace widthlint
