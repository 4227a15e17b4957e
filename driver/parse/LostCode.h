#pragma once

#include "driver/parse/tokens/Outline.h"

namespace clang {
class ASTContext;
}

namespace widthlint {

/// A statement of the project that may bear on indices, and of which the AST lacks some part.
struct LostStatement {
  Outline::Index first = 0;
  Outline::Index last = 0;
  Outline::Index name = 0;  ///< The first name that is lost.
};

/// In the order of the tokens.
std::vector<LostStatement> findLostStatements(const Outline& code, clang::ASTContext& context);

}  // namespace widthlint
