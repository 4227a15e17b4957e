#pragma once

#include <span>

#include "checks/model/Candidate.h"
#include "checks/repair/Patch.h"

namespace widthlint {

/// The edits that make every step of these chains 64-bit, and nothing else. There are none if a
/// step cannot be changed, since widening the others would only move the fault.
std::optional<Fix> widenChains(const clang::ASTContext& context, const AstOrigins& origins,
                               std::span<const NarrowChain> chains, Includes& includes);

}  // namespace widthlint
