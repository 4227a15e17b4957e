#include "checks/repair/Occurrences.h"

#include <unordered_set>

#include "checks/frontend/clang/Unit.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint::repair {

using namespace clang;

class OccurrenceFinder {
 public:
  OccurrenceFinder(const ASTContext& context, const AstOrigins& origins, Occurrences& found)
      : context_(context), origins_(origins), macros_(found.macros_), found_(found) {}

  void addDeclaration(const Decl* declaration) {
    if (!isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(declaration) &&
        origins_.isThirdParty(declaration->getLocation()))
      return;
    if (!seen_.insert(declaration).second) return;
    if (isa<NamedDecl>(declaration)) addName(declaration->getLocation());
    if (const auto* generic = dyn_cast<TemplateDecl>(declaration)) return addTemplate(generic);
    if (const auto* ally = dyn_cast<FriendDecl>(declaration); ally && ally->getFriendDecl())
      return addDeclaration(ally->getFriendDecl());
    if (const auto* function = dyn_cast<FunctionDecl>(declaration)) return addFunction(function);
    if (isa<VarDecl, FieldDecl>(declaration)) return addObject(cast<DeclaratorDecl>(declaration));
    // Declarations that a precompiled header holds are a library's.
    if (const auto* scope = dyn_cast<DeclContext>(declaration))
      for (const Decl* member : scope->noload_decls()) addDeclaration(member);
  }

 private:
  /// How the expression around a name uses it.
  enum class Access { Object, Value, Whole, Call };

  Usage& usageOf(const Decl* declaration) { return found_.usages_[macros_.tokenIdOf(declaration)]; }

  void addName(SourceLocation location) {
    found_.names_.insert(context_.getSourceManager().getSpellingLoc(location));
  }

  void addTemplate(const TemplateDecl* generic) {
    if (generic->getTemplatedDecl()) addDeclaration(generic->getTemplatedDecl());
    if (const auto* functions = dyn_cast<FunctionTemplateDecl>(generic))
      for (const Decl* instance : functions->specializations()) addDeclaration(instance);
    if (const auto* records = dyn_cast<ClassTemplateDecl>(generic))
      for (const Decl* instance : records->specializations()) addDeclaration(instance);
  }

  void addCopy(const DeclaratorDecl* declaration) {
    Usage& usage = usageOf(declaration);
    usage.copies.push_back(declaration);
    usage.scopeEnd = scopeEnd_;
    if (!isa<FunctionDecl>(declaration) && declaration->getTypeSpecStartLoc().isValid())
      found_.byType_[macros_.tokenIdOf(declaration->getTypeSpecStartLoc())].push_back(declaration);
  }

  void addObject(const DeclaratorDecl* object) {
    addCopy(object);
    const auto* field = dyn_cast<FieldDecl>(object);
    const Expr* initializer =
        field ? field->getInClassInitializer() : cast<VarDecl>(object)->getInit();
    if (initializer) addRoot(initializer, nullptr, object);
    if (const auto* parts = dyn_cast<DecompositionDecl>(object)) observe(parts->getType());
  }

  void addFunction(const FunctionDecl* function) {
    if (function->isImplicit() || function->isDefaulted()) return;
    const llvm::SaveAndRestore current(function_, function);
    const llvm::SaveAndRestore scope(scopeEnd_, function->getEndLoc());
    addCopy(function);
    for (const ParmVarDecl* parameter : function->parameters()) addDeclaration(parameter);
    if (!function->doesThisDeclarationHaveABody()) return;
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer* initializer : constructor->inits()) {
        addName(initializer->getMemberLocation());
        addRoot(initializer->getInit(), nullptr, initializer->getAnyMember());
      }
    addStatement(function->getBody(), nullptr);
  }

  void addStatement(const Stmt* statement, const Stmt* holder) {
    if (!statement) return;
    if (const auto* expression = dyn_cast<Expr>(statement))
      return addRoot(expression, holder, isa_and_nonnull<ReturnStmt>(holder) ? function_ : nullptr);
    if (const auto* group = dyn_cast<DeclStmt>(statement)) {
      for (const Decl* declaration : group->decls()) addDeclaration(declaration);
      return;
    }
    if (const auto* region = dyn_cast<CapturedStmt>(statement))
      return addStatement(region->getCapturedStmt(), holder);
    const llvm::SaveAndRestore scope(
        scopeEnd_, isa<CompoundStmt, ForStmt>(statement) ? statement->getEndLoc() : scopeEnd_);
    for (const Stmt* child : statement->children()) addStatement(child, statement);
  }

  void addRoot(const Expr* expression, const Stmt* holder, const ValueDecl* destination) {
    if (!expression) return;
    const bool isInTemplate = function_ && function_->isDependentContext();
    const llvm::SaveAndRestore current(
        root_, &found_.roots_.emplace_back(expression, holder, function_, isInTemplate));
    const llvm::SaveAndRestore shape(
        shape_, llvm::hash_combine(macros_.placeOf(bare(expression)), isInTemplate));
    if (destination) addToShape(valueTypeOf(destination));
    if (!isInTemplate) found_.instantiatedRoots_.insert(macros_.placeOf(bare(expression)));
    if (destination) define(destination, expression);
    const bool keepsObject =
        destination ? destination->getType()->isReferenceType() : isa_and_nonnull<AsmStmt>(holder);
    // `auto kernel = k<8>;` is followed to its calls.
    const bool namesFunction = isa_and_nonnull<FunctionDecl>(declarationOf(expression)) &&
                               !isa<CallExpr>(bare(expression));
    addExpression(expression, namesFunction && isDeduced(destination) ? Access::Call
                              : keepsObject                           ? Access::Object
                                                                      : Access::Value);
    root_->isRepeat = !shapes_.insert(shape_).second;
  }

  void addToShape(QualType type) {
    const bool isInteger = !type.isNull() && type->isIntegerType();
    shape_ = llvm::hash_combine(
        shape_, isInteger ? type.getCanonicalType().getAsOpaquePtr() : nullptr,
        !type.isNull() && type->isFloatingType(), !type.isNull() && type->isDependentType());
  }

  /// Constants count by their sign and size, which is all that a repair asks of them.
  void addToShape(const Expr* expression) {
    addToShape(expression->getType());
    const auto* variable =
        isa<DeclRefExpr>(expression) ? dyn_cast<VarDecl>(declarationOf(expression)) : nullptr;
    const bool isConstant =
        isa<SubstNonTypeTemplateParmExpr>(expression) || (variable && variable->isConstexpr());
    const Int value = isConstant ? constantOf(expression, context_).value_or(0) : 0;
    const ValueDecl* named =
        isa<DeclRefExpr, MemberExpr>(expression) ? declarationOf(expression) : nullptr;
    shape_ = llvm::hash_combine(shape_, expression->getStmtClass(), value<0, value> powerOfTwo(16),
                                value >= powerOfTwo(24), named ? macros_.tokenIdOf(named) : 0);
  }

  void define(const ValueDecl* destination, const Expr* value) {
    if (const auto* list = dyn_cast<InitListExpr>(bare(value));
        list && !valueTypeOf(destination)->isRecordType()) {
      for (const Expr* item : list->inits())
        if (item) define(destination, item);
      return;
    }
    const QualType type = valueTypeOf(destination);
    if (!type->isIntegerType() && !type->isDependentType()) return;
    found_.destinations_[value] = destination;
    usageOf(destination).definitions.push_back({value, root_});
  }

  void addExpression(const Expr* given, Access access) {
    if (const auto* conversion = dyn_cast<ImplicitCastExpr>(given)) {
      addConversion(conversion);
      addToShape(conversion->getType());
      if (conversion->getCastKind() == CK_LValueToRValue && access == Access::Object)
        access = Access::Value;
      return addExpression(conversion->getSubExpr(), access);
    }
    const Expr* expression = given->IgnoreImplicit();
    const QualType type = expression->getType();
    addToShape(expression);
    if (!type.isNull() && (type->isArithmeticType() || type->isDependentType()))
      found_.expressions_[macros_.placeOf(expression)].push_back({expression, root_});
    if (const auto* enclosed = dyn_cast<ParenExpr>(expression))
      return addExpression(enclosed->getSubExpr(), access);
    if (const std::optional<Operation> operation = asOperation(expression))
      return addOperation(expression, *operation);
    if (const std::optional<Invocation> invocation = asInvocation(expression))
      return addInvocation(expression, *invocation);
    addNamed(expression, access);
    addSpecial(expression);
    const auto* unary = dyn_cast<UnaryOperator>(expression);
    const bool readsOperands = unary ? unary->getOpcode() != UO_AddrOf
                                     : isa<ArraySubscriptExpr, ConditionalOperator>(expression) ||
                                           (isa<CastExpr>(expression) && !expression->isGLValue() &&
                                            !type->isPointerType());
    for (const Expr* operand : operandsOf(expression))
      addExpression(operand, readsOperands ? Access::Value : Access::Object);
  }

  void addNamed(const Expr* expression, Access access) {
    if (const auto* open = dyn_cast<CXXDependentScopeMemberExpr>(expression)) {
      addName(open->getMemberLoc());
      found_.openMembers_[open->getMember().getAsString()].push_back({open, root_});
    }
    if (!isa<DeclRefExpr, MemberExpr, OverloadExpr>(expression)) return;
    const auto* reference = dyn_cast<DeclRefExpr>(expression);
    addName(reference ? reference->getLocation() : expression->getExprLoc());
    const ValueDecl* declaration = declarationOf(expression);
    if (access != Access::Call) noteFunctionsIn(expression);
    if (!declaration || isa<FunctionDecl>(declaration)) return;
    Usage& usage = usageOf(declaration);
    usage.references.push_back({expression, root_});
    usage.isReadWhole |= access == Access::Whole;
    usage.escapes |= access == Access::Object && !declaration->getType().isConstQualified();
  }

  /// A function that is named other than to call it goes wherever its address goes.
  void noteFunctionsIn(const Expr* name) {
    if (const auto* overloads = dyn_cast<OverloadExpr>(name))
      for (const NamedDecl* each : overloads->decls())
        if (const FunctionDecl* function = each->getUnderlyingDecl()->getAsFunction())
          usageOf(function).escapes = true;
    const ValueDecl* named = declarationOf(name);
    const Expr* held = isDeduced(named) ? bare(cast<VarDecl>(named)->getInit()) : nullptr;
    if (isa_and_nonnull<DeclRefExpr, OverloadExpr>(held)) named = declarationOf(held);
    if (isa_and_nonnull<FunctionDecl>(named)) usageOf(named).escapes = true;
  }

  void addOperation(const Expr* expression, const Operation& operation) {
    const auto [kind, left, right] = operation;
    if (const ValueDecl* target = declarationOf(left)) {
      if (BinaryOperator::isAssignmentOp(kind)) usageOf(target).isAssigned = true;
      if (kind == BO_Assign) define(target, right);
      if (BinaryOperator::isCompoundAssignmentOp(kind))
        usageOf(target).definitions.push_back(
            {right, root_, BinaryOperator::getOpForCompoundAssignment(kind), expression});
      if (kind == BO_Shr)
        usageOf(target).longestShift = std::max<Int>(usageOf(target).longestShift,
                                                     constantOf(right, context_).value_or(0) & 63);
    }
    const bool readsWhole =
        BinaryOperator::isRelationalOp(kind) || kind == BO_Div || kind == BO_Rem;
    addExpression(left, readsWhole ? Access::Whole : Access::Value);
    addExpression(right, readsWhole ? Access::Whole : Access::Value);
  }

  void addInvocation(const Expr* expression, const Invocation& invocation) {
    const FunctionDecl* callee = invocation.callee;
    const bool isLibrary = !callee || origins_.isThirdParty(callee->getLocation());
    if (const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(expression);
        overloaded && overloaded->isAssignmentOp() && declarationOf(overloaded->getArg(0)))
      usageOf(declarationOf(overloaded->getArg(0))).isAssigned = true;
    if (!isLibrary) usageOf(callee).references.push_back({expression, root_});
    for (const auto [index, argument] : llvm::enumerate(invocation.arguments)) {
      const ParmVarDecl* parameter =
          callee && index < callee->getNumParams() ? callee->getParamDecl(index) : nullptr;
      if (parameter && !isLibrary) define(parameter, argument);
      if (isLibrary && !isa<CXXConstructExpr>(expression) &&
          !(callee && callee->getEnclosingNamespaceContext()->isStdNamespace()))
        observe(argument->getType());
    }
    for (const Expr* operand : operandsOf(expression)) {
      const auto* position = llvm::find(invocation.arguments, operand);
      const size_t index = position - invocation.arguments.begin();
      const QualType type = callee && index < callee->getNumParams()
                                ? callee->getParamDecl(index)->getType()
                                : QualType();
      const bool isCopied =

          (!type.isNull() && bare(operand)->getType()->isArithmeticType() &&
           (!type->isReferenceType() || type.getNonReferenceType().isConstQualified()));
      if (inspectsKernels(invocation.name))
        addExpression(operand->IgnoreParenCasts(), Access::Call);
      else if (position == invocation.arguments.end())
        addExpression(operand, Access::Call);
      else
        addExpression(operand, isCopied ? Access::Value : Access::Object);
    }
  }

  void addSpecial(const Expr* expression) {
    if (const auto* lambda = dyn_cast<LambdaExpr>(expression)) {
      for (const LambdaCapture& capture : lambda->captures()) {
        addName(capture.getLocation());
        if (lambda->isInitCapture(&capture)) addDeclaration(capture.getCapturedVar());
      }
      if (const Decl* generic = lambda->getDependentCallOperator()) addDeclaration(generic);
      addDeclaration(lambda->getCallOperator());
    } else if (const auto* block = dyn_cast<StmtExpr>(expression)) {
      for (const Stmt* part : block->getSubStmt()->body())
        addStatement(part, part == block->getSubStmt()->body_back()
                               ? static_cast<const Stmt*>(block)
                               : block->getSubStmt());
    } else if (const auto* step = dyn_cast<UnaryOperator>(expression)) {
      const ValueDecl* target = declarationOf(step->getSubExpr());
      if (!target || !step->isIncrementDecrementOp()) return;
      usageOf(target).isAssigned = true;
      usageOf(target).definitions.push_back(
          {nullptr, root_, step->isIncrementOp() ? BO_Add : BO_Sub, step});
    } else if (isa<InitListExpr, CXXParenListInitExpr>(expression)) {
      addAggregate(expression);
    } else if (const auto* conversion = dyn_cast<CastExpr>(expression)) {
      addConversion(conversion);
    } else if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(expression)) {
      observe(size->getTypeOfArgument());
      if (const auto* closure = size->getTypeOfArgument()->getAsCXXRecordDecl();
          closure && closure->isLambda())
        for (const LambdaCapture& capture : closure->captures())
          if (capture.capturesVariable()) usageOf(capture.getCapturedVar()).isMeasured = true;
    } else if (const auto* offset = dyn_cast<OffsetOfExpr>(expression)) {
      observe(offset->getTypeSourceInfo()->getType());
    } else if (isa<RecoveryExpr>(expression)) {
      for (const Expr* operand : operandsOf(expression)) observe(operand->getType());
    }
  }

  void addAggregate(const Expr* list) {
    if (const auto* braces = dyn_cast<InitListExpr>(list); braces && braces->getSyntacticForm())
      for (const Expr* item : braces->getSyntacticForm()->inits())
        if (const auto* named = dyn_cast_or_null<DesignatedInitExpr>(item))
          for (const DesignatedInitExpr::Designator& designator : named->designators())
            if (designator.isFieldDesignator()) addName(designator.getFieldLoc());
    const RecordDecl* record =
        list->getType().isNull() ? nullptr : list->getType()->getAsRecordDecl();
    if (!record || record->isUnion()) return;
    const auto* derived = dyn_cast<CXXRecordDecl>(record);
    const llvm::SmallVector<const Expr*, 4> items = operandsOf(list);
    const size_t bases = derived && derived->hasDefinition() ? derived->getNumBases() : 0;
    for (const auto [item, field] :
         llvm::zip(llvm::drop_begin(items, std::min(bases, items.size())), record->fields()))
      define(field, item);
  }

  void addConversion(const CastExpr* conversion) {
    if (!llvm::is_contained({CK_BitCast, CK_LValueBitCast, CK_LValueToRValueBitCast},
                            conversion->getCastKind()))
      return;
    observe(conversion->getType());
    observe(conversion->getSubExpr()->getType());
  }

  void observe(QualType type) {
    const RecordDecl* record =
        type.isNull()
            ? nullptr
            : type.getNonReferenceType()->getPointeeOrArrayElementType()->getAsRecordDecl();
    if (!record || !observedRecords_.insert(record).second) return;
    found_.observed_.insert(macros_.tokenIdOf(record->getLocation()));
    for (const FieldDecl* field : record->fields())
      if (!field->getType()->isPointerType()) observe(field->getType());
    if (const auto* derived = dyn_cast<CXXRecordDecl>(record); derived && derived->hasDefinition())
      for (const CXXBaseSpecifier& base : derived->bases()) observe(base.getType());
  }

  const ASTContext& context_;
  const AstOrigins& origins_;
  const Macros& macros_;
  Occurrences& found_;
  llvm::DenseSet<const Decl*> seen_;
  llvm::DenseSet<const RecordDecl*> observedRecords_;
  const FunctionDecl* function_ = nullptr;
  Root* root_ = nullptr;
  llvm::hash_code shape_ = 0;
  std::unordered_set<size_t> shapes_;
  SourceLocation scopeEnd_;
};

Occurrences::Occurrences(const ASTContext& context, const AstOrigins& origins, const Macros& macros)
    : macros_(macros) {
  OccurrenceFinder(context, origins, *this).addDeclaration(context.getTranslationUnitDecl());
  const auto isCovered = [&](const auto& each) {
    return each.root->isRepeat || isCoveredByInstance(*each.root);
  };
  for (auto& [place, copies] : expressions_) llvm::erase_if(copies, isCovered);
  for (auto& named : openMembers_) std::erase_if(named.second, isCovered);
  for (auto& [token, usage] : usages_) {
    // Calls tell instantiations apart.
    std::erase_if(usage.references, [&](const Occurrence& each) {
      return asInvocation(each.node) ? isCoveredByInstance(*each.root) : isCovered(each);
    });
    std::erase_if(usage.definitions, isCovered);
  }
}

bool Occurrences::isCoveredByInstance(const Root& root) const {
  return root.isInTemplate && instantiatedRoots_.contains(macros_.placeOf(bare(root.expression)));
}

llvm::ArrayRef<Occurrence> Occurrences::copiesOf(const Expr* expression) const {
  const auto found = expressions_.find(macros_.placeOf(expression));
  if (found == expressions_.end()) return {};
  return found->second;
}

const Usage& Occurrences::usageOf(const Decl* declaration) const {
  static const Usage kNone;
  const auto found = usages_.find(macros_.tokenIdOf(declaration));
  return found == usages_.end() ? kNone : found->second;
}

llvm::ArrayRef<Occurrence> Occurrences::openMembersNamed(llvm::StringRef name) const {
  const auto found = openMembers_.find(name);
  if (found == openMembers_.end()) return {};
  return found->second;
}

llvm::ArrayRef<const DeclaratorDecl*> Occurrences::sharingTypeOf(
    const DeclaratorDecl* declaration) const {
  const auto found = byType_.find(macros_.tokenIdOf(declaration->getTypeSpecStartLoc()));
  if (found == byType_.end()) return {};
  return found->second;
}

bool Occurrences::isLayoutObserved(const RecordDecl* record) const {
  return observed_.contains(macros_.tokenIdOf(record->getLocation()));
}

}  // namespace widthlint::repair
