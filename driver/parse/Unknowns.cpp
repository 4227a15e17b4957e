#include "driver/parse/Unknowns.h"

#include "checks/frontend/clang/Marks.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/Sema.h"
#include "driver/parse/tokens/Repair.h"
#include "driver/parse/tokens/StandardIntegers.h"

namespace widthlint {
namespace {

using namespace clang;

/// Passes most static assertions. The analysis does not rely on it.
constexpr uint64_t kInventedValue = 32;

class Keeper : public ASTConsumer, ASTMutationListener {
 public:
  /// Clang defers its complaints about mixing host and device code in inline functions, and then
  /// keeps the code. No code is generated, so they never come.
  bool shouldSkipFunctionBody(Decl* declaration) override {
    if (FunctionDecl* function = declaration->getAsFunction()) function->setImplicitlyInline();
    return false;
  }

  ASTMutationListener* GetASTMutationListener() override { return this; }

  /// An inline `extern template` would be instantiated in each file that calls it. The analysis
  /// reads the template as it is written.
  void InstantiationRequested(const ValueDecl* declaration) override {
    auto* function = dyn_cast<FunctionDecl>(const_cast<ValueDecl*>(declaration));
    if (!function) return;
    function->setImplicitlyInline();
    FunctionDecl* pattern = function->getTemplateInstantiationPattern();
    if (function->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDeclaration &&
        pattern && !pattern->isInlineSpecified() && !pattern->isConstexpr() &&
        !isa<CXXMethodDecl>(pattern))
      pattern->setImplicitlyInline(false);
  }

  /// Comes before Clang first lays the class out or defines its constructors.
  void CompletedTagDefinition(const TagDecl* tag) override {
    const auto* record = dyn_cast<CXXRecordDecl>(tag);
    if (!record || record->isDependentContext()) return;
    ASTContext& context = record->getASTContext();
    if (record->getIdentifier() && record->getName() == kOpaqueType)
      opaque_ = context.getCanonicalTagType(record);
    if (opaque_.isNull()) return;
    for (FieldDecl* field : record->fields()) field->setType(concrete(field->getType(), context));
    dropUnknownBases(*record->getDefinition());
  }

 private:
  static void dropUnknownBases(CXXRecordDecl& record) {
    llvm::SmallVector<const CXXBaseSpecifier*> known;
    for (const CXXBaseSpecifier& base : record.bases())
      if (!base.getType()->isDependentType()) known.push_back(&base);
    if (known.size() == record.getNumBases()) return;
    llvm::SmallVector<CXXBaseSpecifier> copies;
    copies.reserve(known.size());
    for (const CXXBaseSpecifier*& base : known) base = &copies.emplace_back(*base);
    record.setBases(known.data(), known.size());
    if (llvm::none_of(record.fields(), std::mem_fn(&FieldDecl::isInvalidDecl)))
      record.setInvalidDecl(false);
  }

  QualType concrete(QualType type, ASTContext& context) const {
    if (!type->isDependentType()) return type;
    if (type->isPointerType())
      return context.getPointerType(concrete(type->getPointeeType(), context));
    if (const ArrayType* array = context.getAsArrayType(type))
      return context.getConstantArrayType(concrete(array->getElementType(), context),
                                          llvm::APInt(64, kInventedValue), nullptr,
                                          ArraySizeModifier::Normal, 0);
    return opaque_;
  }

  QualType opaque_;
};

NamedDecl* markInvented(NamedDecl* declaration) {
  declaration->addAttr(
      AnnotateAttr::CreateImplicit(declaration->getASTContext(), kInventedMark, nullptr, 0));
  return declaration;
}

NamedDecl* makeConstant(ASTContext& context, IdentifierInfo& name) {
  TranslationUnitDecl* unit = context.getTranslationUnitDecl();
  const llvm::APSInt value(llvm::APInt(context.getIntWidth(context.IntTy), kInventedValue), false);
  Expr* literal = IntegerLiteral::Create(context, value, context.IntTy, {});
  NamedDecl* constant = nullptr;
  if (context.getLangOpts().CPlusPlus) {
    auto* variable = VarDecl::Create(context, unit, {}, {}, &name, context.IntTy.withConst(),
                                     context.getTrivialTypeSourceInfo(context.IntTy), SC_Static);
    variable->setConstexpr(true);
    variable->setInit(literal);
    constant = variable;
  } else {
    // In C only an enumerator can size an array.
    auto* list = EnumDecl::Create(context, unit, {}, {}, nullptr, nullptr, false, false, false);
    list->startDefinition();
    list->completeDefinition(context.IntTy, context.IntTy, 1, 1);
    constant = EnumConstantDecl::Create(context, list, {}, &name, context.IntTy, literal, value);
  }
  return markInvented(constant);
}

}  // namespace

void declareUnknowns(Sema& sema, const Repaired& repaired) {
  ASTContext& context = sema.getASTContext();
  TranslationUnitDecl* unit = context.getTranslationUnitDecl();
  const auto declare = [&](NamedDecl* declaration) {
    declaration->setImplicit();
    declaration->getDeclContext()->addDecl(declaration);
    sema.PushOnScopeChains(declaration, sema.TUScope, /*AddToContext=*/false);
  };
  declare(context.buildImplicitTypedef(context.DependentTy, kUnknownScope));
  for (const std::string& name : repaired.integerTypes)
    if (const std::optional<StandardInteger> type = standardIntegerType(name))
      declare(context.buildImplicitTypedef(
          context.getIntTypeForBitwidth(type->bits, type->isSigned), name));
  for (const std::string& name : repaired.types)
    declare(markInvented(context.buildImplicitTypedef(context.LongTy, name)));
  for (const std::string& name : repaired.constants)
    declare(makeConstant(context, context.Idents.get(name)));
  for (const std::string& name : repaired.variables)
    declare(VarDecl::Create(context, unit, {}, {}, &context.Idents.get(name), context.DependentTy,
                            context.getTrivialTypeSourceInfo(context.DependentTy), SC_Extern));
}

std::unique_ptr<ASTConsumer> makeUnknownsKeeper() { return std::make_unique<Keeper>(); }

}  // namespace widthlint
