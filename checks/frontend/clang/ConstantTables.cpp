#include "checks/frontend/clang/ConstantTables.h"

#include "clang/AST/Attr.h"

namespace widthlint {

using namespace clang;

const APValue* constantTableOf(const Expr* element) {
  const auto* subscript = dyn_cast<ArraySubscriptExpr>(element->IgnoreParens());
  const auto* name =
      subscript ? dyn_cast<DeclRefExpr>(subscript->getBase()->IgnoreParenImpCasts()) : nullptr;
  const auto* table = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (!table || !table->hasGlobalStorage() || table->isInvalidDecl() || !table->getInit() ||
      table->getInit()->isValueDependent() || !table->getType()->isConstantArrayType() ||
      !element->getType().isConstQualified() || !element->getType()->isIntegerType())
    return nullptr;
  // The host may overwrite `__constant__` memory, whatever its type.
  if (const auto* memory = table->getAttr<CUDAConstantAttr>(); memory && !memory->isImplicit())
    return nullptr;
  const APValue* entries = table->evaluateValue();
  return entries && entries->isArray() ? entries : nullptr;
}

void boundByTable(Builder& builder, ValueId entry, const APValue& table) {
  const ValueId id = builder.program().sourceOf(entry);
  if (builder[id].op != Op::Input) return;
  Int low = table.hasArrayFiller() ? 0 : builder[id].type.max();
  Int high = table.hasArrayFiller() ? 0 : builder[id].type.min();
  for (unsigned index = 0; index < table.getArrayInitializedElts(); ++index) {
    const APValue& item = table.getArrayInitializedElt(index);
    if (!item.isInt() || !item.getInt().isRepresentableByInt64()) return;
    low = std::min<Int>(low, item.getInt().getExtValue());
    high = std::max<Int>(high, item.getInt().getExtValue());
  }
  builder.edit(id).low = low;
  builder.edit(id).high = high;
}

}  // namespace widthlint
