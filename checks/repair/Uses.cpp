#include "checks/repair/Uses.h"

#include "checks/frontend/clang/Unit.h"

namespace widthlint {

using namespace clang;

namespace {

class Adapter {
 public:
  Adapter(const ASTContext& context, Widths& widths, Patch& patch)
      : context_(context), widths_(widths), patch_(patch) {}

  void adapt(const Stmt* statement) {
    if (const auto* call = dyn_cast<CallExpr>(statement); call && !asOperation(call)) {
      adaptCall(call);
    } else if (const auto* unary = dyn_cast<UnaryOperator>(statement)) {
      if (unary->getOpcode() == UO_AddrOf) forbid(unary->getSubExpr());
    } else if (const auto* assembly = dyn_cast<GCCAsmStmt>(statement)) {
      for (const Expr* output : assembly->outputs()) forbid(output);
      for (const Expr* input : assembly->inputs()) keepNarrow(input, input->getType());
    } else if (const auto* braces = dyn_cast<InitListExpr>(statement)) {
      adaptBraces(braces);
    } else if (const auto* construction = dyn_cast<CXXConstructExpr>(statement)) {
      const CXXConstructorDecl* constructor = construction->getConstructor();
      if (construction->isListInitialization())
        for (const auto [argument, parameter] :
             llvm::zip(construction->arguments(), constructor->parameters()))
          if (!widths_.changes(parameter)) keepNarrow(argument, parameter->getType());
    } else if (const auto* group = dyn_cast<DeclStmt>(statement)) {
      for (const Decl* declaration : group->decls())
        if (const auto* variable = dyn_cast<VarDecl>(declaration); variable && variable->getInit())
          dropLateCast(variable->getInit());
    } else if (const auto* broken = dyn_cast<RecoveryExpr>(statement)) {
      if (llvm::any_of(broken->subExpressions(),
                       [&](const Expr* part) { return widths_.grows(part); }))
        patch_.markUnsafe("a widened value goes to code that could not be parsed");
    }
  }

 private:
  /// Whoever gets the object's address expects its old size.
  void forbid(const Expr* place) {
    if (!isa_and_nonnull<FunctionDecl>(declarationOf(place)) && widths_.grows(place))
      patch_.refuse();
  }

  /// In `int64_t n = (int64_t)(a * b)`, the cast moves to the operand.
  void dropLateCast(const Expr* initializer) {
    const auto* late = dyn_cast<ExplicitCastExpr>(initializer->IgnoreImplicit());
    if (!late || late->getType()->isDependentType()) return;
    const Expr* operand = bare(late->getSubExprAsWritten());
    const std::optional<Span> outer = patch_.spanOf(late->getSourceRange());
    const std::optional<Span> inner = patch_.spanOf(operand->getSourceRange());
    const Width width = widths_.before(late);
    if (outer && inner && !outer->inMacroBody && outer->begin < inner->begin &&
        widths_.grows(operand) && widths_.after(operand) == width && widths_.change(late, width))
      patch_.unwrap(*outer, *inner);
  }

  void keepNarrow(const Expr* value, QualType type) {
    if (!widths_.grows(value) || type.isNull()) return;
    type = type.getNonReferenceType().getCanonicalType().getUnqualifiedType();
    if (type->isDependentType() || !type->isIntegerType() || context_.getIntWidth(type) >= 64)
      return;
    value = value->IgnoreImplicit();
    if (widths_.change(value, Width::Narrow))
      patch_.cast(value, type.getAsString(context_.getPrintingPolicy()));
  }

  void adaptBraces(const InitListExpr* braces) {
    if (!context_.getLangOpts().CPlusPlus || braces->getType().isNull()) return;
    const RecordDecl* record = braces->getType()->getAsRecordDecl();
    if (!record) {
      for (const Expr* item : braces->inits())
        if (item && braces->getType()->isArrayType()) keepNarrow(item, item->getType());
      return;
    }
    for (const auto [item, field] : llvm::zip(braces->inits(), record->fields()))
      if (item && !widths_.changes(field)) keepNarrow(item, item->getType());
  }

  void makeAlike(llvm::ArrayRef<const Expr*> arguments) {
    if (llvm::none_of(arguments, [&](const Expr* each) { return widths_.grows(each); })) return;
    Width widest = Width::Narrow;
    for (const Expr* argument : arguments) widest = std::max(widest, widths_.after(argument));
    for (const Expr* argument : arguments)
      if (widths_.after(argument) != widest && widths_.change(argument->IgnoreImplicit(), widest))
        patch_.cast(argument->IgnoreImplicit(), widest);
  }

  void adaptCall(const CallExpr* call) {
    const llvm::ArrayRef<const Expr*> arguments{call->getArgs(), call->getNumArgs()};
    const bool deduces = writtenTemplateArguments(call).empty();
    if (isSelection(call) && deduces) return makeAlike(arguments);
    const auto* callee = dyn_cast_or_null<FunctionDecl>(declarationOf(call));
    if (!callee || isa<CXXOperatorCallExpr>(call)) return;
    std::map<unsigned, std::vector<const Expr*>> byDeducedType;
    const FunctionDecl* written = patternOf(callee);
    for (const auto [index, argument] : llvm::enumerate(arguments)) {
      if (index >= callee->getNumParams() && callee->isVariadic())
        keepNarrow(argument, argument->getType());
      if (index >= std::min(callee->getNumParams(), written->getNumParams())) continue;
      const ParmVarDecl* parameter = callee->getParamDecl(index);
      if (widths_.changes(parameter)) continue;
      const QualType type = written->getParamDecl(index)->getType();
      const QualType object = type.getNonReferenceType();
      if (const auto* deduced = object->getAs<TemplateTypeParmType>(); deduced && deduces)
        byDeducedType[deduced->getIndex()].push_back(argument);
      else if (type->isLValueReferenceType() && !object.isConstQualified() &&
               !object->isDependentType())
        forbid(argument);
    }
    for (const auto& [parameter, alike] : byDeducedType) makeAlike(alike);
  }

  const ASTContext& context_;
  Widths& widths_;
  Patch& patch_;
};

}  // namespace

void adaptUses(const Stmt* body, const ASTContext& context, Widths& widths, Patch& patch) {
  Adapter adapter(context, widths, patch);
  forEachStatement(body, [&](const Stmt* statement) { adapter.adapt(statement); });
}

}  // namespace widthlint
