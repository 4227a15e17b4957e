#pragma once

#include "checks/model/Builder.h"
#include "clang/AST/Expr.h"

namespace widthlint {

/// The entries of the constant global array of integers that `element` is one of, if any.
const clang::APValue* constantTableOf(const clang::Expr* element);

/// Keeps a value that was read at an unknown index between the table's least and greatest entry.
void boundByTable(Builder& builder, ValueId entry, const clang::APValue& table);

}  // namespace widthlint
