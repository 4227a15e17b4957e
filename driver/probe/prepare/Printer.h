#pragma once

#include "driver/probe/prepare/Pieces.h"

namespace widthlint::probing {

/// What pruning must never remove.
struct Essentials {
  std::vector<int> tokens;
  llvm::StringSet<> variables;  ///< Statements that change one of these stay.
};

/// The pieces as CUDA source, each in its namespace and with all members public. Declarations and
/// statements that are not essential are marked as optional (see kernel/Pruning.h).
std::string printPieces(const Code& code, llvm::ArrayRef<const Piece*> pieces,
                        const Insertions& insertions, const Essentials& essentials);

}  // namespace widthlint::probing
