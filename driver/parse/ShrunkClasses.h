#pragma once

namespace clang {
class ASTContext;
}

namespace widthlint {

/// Whether the project's code takes the size, the alignment or an offset of a class that holds
/// hidden state (tokens/HiddenState.h), directly or in a member. That number would be wrong.
bool measuresShrunkClass(clang::ASTContext& context);

}  // namespace widthlint
