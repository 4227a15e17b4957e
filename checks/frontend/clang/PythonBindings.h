#pragma once

// Reads how Python calls a function from the `m.def(...)` that binds it: PyTorch's schemas, and the
// `arg` annotations of pybind11 and nanobind. Their headers are mostly missing, so this goes by the
// form of the call and not by its types.

#include "checks/frontend/clang/ClangAst.h"
#include "checks/model/PythonSignature.h"

namespace widthlint {

/// Nothing unless the first argument is a literal. It has no parameters if the call names none.
std::optional<PythonSignature> pythonSignatureIn(const clang::CallExpr& binding,
                                                 const clang::ASTContext& context);

}  // namespace widthlint
