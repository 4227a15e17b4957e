#pragma once

// SYCL, Kokkos, Metal and OpenCL have no `blockIdx`, and none of CUDA's limits on a grid. Their
// kernels ask an object, a function or a parameter for their position among groups of work-items.

#include <array>

#include "checks/frontend/clang/ClangAst.h"
#include "checks/model/Program.h"

namespace widthlint {

struct InitialValue;

/// A launch, with its axes as the source numbers them. Those past `rank` have one work-item.
struct WorkGrid {
  using Axes = std::array<ValueId, 3>;
  static constexpr Axes kFree{kNoValue, kNoValue, kNoValue};

  unsigned rank = 1;
  bool startsInside = false;  ///< Neighbouring work-items differ on axis 0, and not on the last.
  Axes groups = kFree;
  Axes groupSize = kFree;
  Axes group = kFree;
  Axes local = kFree;
  Axes total = kFree;   ///< Of work-items, if the host gives it.
  Axes global = kFree;  ///< Each is computed when it is first asked for.
  /// What the language calls `groups`, `groupSize`, `group` and `local`; `?` stands for the axis.
  std::array<llvm::StringRef, 4> names{"get_group_range(?)", "get_local_range(?)", "get_group(?)",
                                       "get_local_id(?)"};
  const InitialValue* item = nullptr;  ///< The argument of a kernel that leaves its type open.
};

/// What a kernel may ask about its position.
enum class WorkQuery { GlobalId, GlobalSize, Group, Groups, LocalId, GroupSize };

/// Whether a stand-in header declares the class under one of these names.
bool isModelClass(const clang::CXXRecordDecl* record, std::initializer_list<llvm::StringRef> names);

/// The class of the parameter through which a function learns its position, or null.
const clang::CXXRecordDecl* workItemOf(const clang::FunctionDecl* function);

/// The number of axes of `nd_item<2>` and the like, if it is known.
std::optional<unsigned> rankOf(const clang::CXXRecordDecl* record);

/// Says what a lowered program is written in.
void noteSource(const clang::ASTContext& context, Program& program);

/// Whether an instantiation has a narrow index type, and another of its template has a wide one.
bool hasWideVariant(const clang::FunctionDecl* instance);

/// The lambdas in a function's body.
std::vector<const clang::FunctionDecl*> lambdasIn(const clang::FunctionDecl* function);

}  // namespace widthlint
