#pragma once

#include "driver/parse/tokens/DeclaredNames.h"
#include "driver/parse/tokens/Edits.h"

namespace widthlint {

/// Code that was no template holds dependent names once it is repaired, and they need `template`
/// and `typename`. Both words are harmless where they are not needed. The names that start at
/// `qualified` have their `typename` already.
void markDependentNames(const Outline& code, const std::vector<Head>& heads,
                        const DeclaredNames& names, const llvm::DenseSet<Outline::Index>& qualified,
                        Edits& edits);

/// Defines `kOpaqueType`, which has every member that the project's code asks of anything.
void defineOpaqueType(const Outline& code, Edits& edits);

}  // namespace widthlint
