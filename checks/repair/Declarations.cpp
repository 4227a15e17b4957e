#include "checks/repair/Declarations.h"

#include "checks/frontend/clang/Unit.h"

namespace widthlint {

using namespace clang;

namespace {

/// The integer type in `const T&` or `T[4]`. Null for a pointer or a container, whose elements
/// have a layout that other code relies on.
TypeLoc integerIn(TypeLoc type) {
  while (!type.isNull()) {
    type = type.getUnqualifiedLoc();
    if (type.getAs<ReferenceTypeLoc>() || type.getAs<ArrayTypeLoc>() ||
        type.getAs<AttributedTypeLoc>() || type.getAs<MacroQualifiedTypeLoc>())
      type = type.getNextTypeLoc();
    else
      break;
  }
  if (type.isNull()) return type;
  const QualType plain = type.getType();
  const bool isOpen =
      (plain->isDependentType() && !plain->isPointerType() &&
       !plain->getAs<TemplateSpecializationType>() && !plain->getAs<PackExpansionType>()) ||
      type.getAs<AutoTypeLoc>();
  return isOpen || (plain->isIntegerType() && !plain->isEnumeralType()) ? type : TypeLoc();
}

TypeLoc writtenType(const DeclaratorDecl* declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
    const FunctionTypeLoc type = function->getFunctionTypeLoc();
    return type ? integerIn(type.getReturnLoc()) : TypeLoc();
  }
  const TypeSourceInfo* type = declaration->getTypeSourceInfo();
  return type ? integerIn(type->getTypeLoc()) : TypeLoc();
}

void retype(const DeclaratorDecl* declaration, Width width, Patch& patch) {
  const TypeLoc type = writtenType(declaration);
  if (type.isNull()) return patch.refuse();
  patch.retype(type.getSourceRange(), width);
}

void checkSignature(const FunctionDecl* function, Patch& patch) {
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  if (method && method->isVirtual()) return patch.refuse();
  if (function->getParentFunctionOrMethod() || !function->isExternallyVisible()) return;
  // Code in another file cannot call what it would have to define for itself.
  const bool isPrivate =
      !function->hasAttr<DeviceKernelAttr>() &&
      (function->isInlineSpecified() ||
       function->getTemplateSpecializationKind() == TSK_ImplicitInstantiation) &&
      llvm::none_of(patternOf(function)->redecls(), [&](const FunctionDecl* other) {
        return patch.isInHeader(other->getLocation());
      });
  if (!isPrivate)
    patch.markUnsafe("it changes the signature of '" + function->getNameAsString() +
                     "', which other files can call");
}

void widenParameter(const ParmVarDecl* parameter, Width width, Patch& patch) {
  const auto* function = dyn_cast<FunctionDecl>(parameter->getDeclContext());
  if (!function || parameter->getOriginalType()->isArrayType()) return patch.refuse();
  checkSignature(function, patch);
  checkTemplateType(parameter->getType(), function, patch);
  const unsigned index = parameter->getFunctionScopeIndex();
  for (const FunctionDecl* declared : patternOf(function)->redecls()) {
    if (declared->getNumParams() != function->getNumParams()) return patch.refuse();
    retype(declared->getParamDecl(index), width, patch);
  }
}

void widenResult(const FunctionDecl* function, Width width, Patch& patch) {
  checkSignature(function, patch);
  // A deduced type follows the returned expression.
  if (function->getDeclaredReturnType()->getContainedAutoType()) return;
  if (isa<CXXConversionDecl>(function)) return patch.refuse();
  checkTemplateType(function->getReturnType(), function, patch);
  for (const FunctionDecl* declared : patternOf(function)->redecls())
    retype(declared, width, patch);
}

/// The declarators that share the declaration's type, itself included, in order.
std::vector<const DeclaratorDecl*> groupOf(const DeclaratorDecl* declaration) {
  std::vector<const DeclaratorDecl*> group;
  for (const Decl* sibling : declaration->getLexicalDeclContext()->decls())
    if (isa<VarDecl, FieldDecl>(sibling) && sibling->getBeginLoc() == declaration->getBeginLoc() &&
        (group.empty() || group.back()->getLocation() < sibling->getLocation()))
      group.push_back(cast<DeclaratorDecl>(sibling));
  return group;
}

/// Whether it is a statement by itself, and not part of a `for` or an `if`.
bool standsAlone(const DeclaratorDecl* declaration) {
  const auto* function = dyn_cast_or_null<FunctionDecl>(declaration->getParentFunctionOrMethod());
  bool isAlone = !function || isa<FieldDecl>(declaration);
  forEachStatement(function ? function->getBody() : nullptr, [&](const Stmt* statement) {
    if (const auto* block = dyn_cast<CompoundStmt>(statement))
      for (const Stmt* part : block->body())
        isAlone |= isa<DeclStmt>(part) && part->getBeginLoc() == declaration->getBeginLoc();
  });
  return isAlone;
}

/// Turns `int a, b;` into `int a; int64_t b;`, so that the other declarators stay as they are.
void split(llvm::ArrayRef<const DeclaratorDecl*> group, Width width, const Widths& widths,
           Patch& patch) {
  const DeclaratorDecl* first = group.front();
  const std::optional<Span> type = patch.spanOf(writtenType(first).getSourceRange());
  const std::optional<Span> head = patch.spanOf({first->getBeginLoc(), first->getLocation()});
  if (!type || !head || type->file != head->file || type->inMacroBody) return patch.refuse();
  const auto text = [&](unsigned begin, unsigned end) {
    return patch.originalText({head->file, begin, end});
  };
  const llvm::StringRef lineStart = text(0, head->begin).rsplit('\n').second;
  const llvm::StringRef indent = lineStart.take_front(lineStart.find_first_not_of(" \t"));
  const llvm::StringRef after = text(type->end, head->end - first->getName().size()).rtrim();
  const std::string start =
      (";" + text(0, UINT_MAX).detectEOL() + indent + text(head->begin, type->begin)).str();
  if (widths.changes(first)) retype(first, width, patch);
  for (const auto [before, next] : llvm::zip(group, group.drop_front())) {
    if (widths.changes(before) == widths.changes(next)) continue;
    const std::optional<Span> left = patch.spanOf({first->getBeginLoc(), before->getEndLoc()});
    const std::optional<Span> right = patch.spanOf(next->getLocation());
    if (!left || !right || text(left->end, right->begin).trim() != ",") return patch.refuse();
    const std::string name =
        widths.changes(next) ? patch.typeName(width, head->file) : patch.originalText(*type).str();
    patch.replace({head->file, left->end, right->begin}, start + name + after.str() + " ");
  }
}

void widenObject(const DeclaratorDecl* declaration, Width width, const Widths& widths,
                 Patch& patch) {
  const std::vector<const DeclaratorDecl*> group = groupOf(declaration);
  if (llvm::any_of(group, [](const DeclaratorDecl* each) { return writtenType(each).isNull(); }))
    return patch.refuse();
  const bool allChange =
      llvm::all_of(group, [&](const DeclaratorDecl* each) { return widths.changes(each); });
  if (allChange || !standsAlone(group.front()))
    retype(declaration, width, patch);
  else
    split(group, width, widths, patch);
}

void widenVariable(const VarDecl* variable, Width width, const Widths& widths, Patch& patch) {
  const TypeLoc type = writtenType(variable);
  if (!type.isNull() && type.getAs<AutoTypeLoc>() && variable->getInit() &&
      widths.after(variable->getInit()) != Width::Narrow)
    return;
  if (variable->isInitCapture() || variable->hasAttr<CUDASharedAttr>()) return patch.refuse();
  checkTemplateType(variable->getType(), dyn_cast<FunctionDecl>(variable->getDeclContext()), patch);
  if (variable->hasGlobalStorage() && !variable->isStaticLocal())
    patch.markUnsafe("it changes the size of the global '" + variable->getNameAsString() + "'");
  for (const VarDecl* declared : variable->redecls()) widenObject(declared, width, widths, patch);
}

void widenField(const FieldDecl* field, Width width, const Widths& widths, Patch& patch) {
  const RecordDecl* record = field->getParent();
  if (field->isBitField() || record->isUnion()) return patch.refuse();
  if (patch.isInHeader(field->getLocation()) || field->getASTContext().getLangOpts().OpenCL)
    patch.markUnsafe("it changes the layout of '" + record->getNameAsString() +
                     "', which other files can use");
  checkTemplateType(field->getType(), nullptr, patch);
  widenObject(field, width, widths, patch);
}

template <typename Template, typename ArgumentsOf>
bool takesOtherTypes(const Template* generic, unsigned index, ArgumentsOf argumentsOf) {
  return generic && llvm::any_of(generic->specializations(), [&](const auto* instance) {
           const llvm::ArrayRef<TemplateArgument> arguments = argumentsOf(instance);
           return index < arguments.size() &&
                  arguments[index].getKind() == TemplateArgument::Type &&
                  !arguments[index].getAsType().getNonReferenceType()->isIntegerType() &&
                  !arguments[index].isDependent();
         });
}

}  // namespace

void checkTemplateType(QualType type, const FunctionDecl* function, Patch& patch) {
  if (type.isNull()) return;
  type = type.getNonReferenceType();
  const auto* given = type->getAs<SubstTemplateTypeParmType>();
  const Decl* owner = given ? given->getAssociatedDecl() : function;
  if (!owner || (!given && !type->isTemplateTypeParmType())) return;
  if (patch.isInHeader(owner->getLocation()))
    patch.markUnsafe("it fixes a type that a template in a header leaves to its users");
  if (!given) return;
  const auto* instance = dyn_cast<FunctionDecl>(owner);
  const auto* record = dyn_cast<ClassTemplateSpecializationDecl>(owner);
  if (takesOtherTypes(
          instance ? instance->getPrimaryTemplate() : dyn_cast<FunctionTemplateDecl>(owner),
          given->getIndex(),
          [](const FunctionDecl* each) {
            return each->getTemplateSpecializationArgs()->asArray();
          }) ||
      takesOtherTypes(record ? record->getSpecializedTemplate() : nullptr, given->getIndex(),
                      [](const ClassTemplateSpecializationDecl* each) {
                        return each->getTemplateArgs().asArray();
                      }))
    patch.refuse();
}

void widenDeclaration(const DeclaratorDecl* declaration, Width width, const Widths& widths,
                      Patch& patch) {
  if (const auto* parameter = dyn_cast<ParmVarDecl>(declaration))
    widenParameter(parameter, width, patch);
  else if (const auto* function = dyn_cast<FunctionDecl>(declaration))
    widenResult(function, width, patch);
  else if (const auto* variable = dyn_cast<VarDecl>(declaration))
    widenVariable(variable, width, widths, patch);
  else if (const auto* field = dyn_cast<FieldDecl>(declaration))
    widenField(field, width, widths, patch);
  else
    patch.refuse();
}

}  // namespace widthlint
