#pragma once

// What the parser and the stand-in headers say about a declaration, by `annotate` attributes.

#include "checks/frontend/clang/ClangAst.h"

namespace widthlint {

/// Nothing declares the name. The parser made up its value or its type.
inline constexpr llvm::StringLiteral kInventedMark = "widthlint.invented";
/// A constant that is one of the mark's two arguments, depending on the target.
inline constexpr llvm::StringLiteral kEitherMark = "widthlint.either";
/// A struct whose fields the driver reports, and a field of it that is never 0.
inline constexpr llvm::StringLiteral kResourcesMark = "widthlint.resources";
inline constexpr llvm::StringLiteral kPositiveMark = "widthlint.positive";
/// A kernel, in a language for which Clang has no attribute.
inline constexpr llvm::StringLiteral kKernelMark = "widthlint.kernel";
/// A variable in the memory that a group of threads shares, or a pointer into it.
inline constexpr llvm::StringLiteral kSharedMark = "widthlint.shared";
/// With the name of a position appended: a kernel's parameter that the device fills.
inline constexpr llvm::StringLiteral kBuiltInMark = "widthlint.built-in.";

/// The parser defines this macro for source that is compiled apart from its host, and bound to it
/// by names and sizes that no compiler checks: Metal, and a kernel in a string.
inline constexpr llvm::StringLiteral kDeviceSourceMacro = "__WIDTHLINT_DEVICE_SOURCE__";

inline bool isDeviceSource(const clang::ASTContext& context) {
  return context.Idents.get(kDeviceSourceMacro).hasMacroDefinition();
}

inline const clang::AnnotateAttr* findMark(const clang::Decl* declaration, llvm::StringRef name) {
  if (!declaration) return nullptr;
  for (const auto* mark : declaration->specific_attrs<clang::AnnotateAttr>())
    if (mark->getAnnotation() == name) return mark;
  return nullptr;
}

/// Whether a stand-in header declares it in order to say what a library does.
inline bool isInModel(const clang::Decl* declaration) {
  const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(
      declaration->getDeclContext()->getEnclosingNamespaceContext());
  return space && space->getName() == "__wl_model";
}

/// Such a function is expanded wherever it is called, even as an operator, and no description takes
/// its place.
inline bool isModel(const clang::FunctionDecl* function) {
  if (!function || !isInModel(function)) return false;
  // A template that is read as written has instantiated nothing.
  const clang::FunctionDecl* pattern = function->getTemplateInstantiationPattern();
  return function->hasBody() || (pattern && pattern->hasBody());
}

}  // namespace widthlint
