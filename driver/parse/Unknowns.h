#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class Sema;
}  // namespace clang

// The AST's side of tokens/Repair.h.
namespace widthlint {

struct Repaired;

/// Declares the names that repaired tokens rely on.
void declareUnknowns(clang::Sema& sema, const Repaired& repaired);

/// Keeps classes usable although their bases and fields have unknown types.
std::unique_ptr<clang::ASTConsumer> makeUnknownsKeeper();

}  // namespace widthlint
