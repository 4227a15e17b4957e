#include "driver/parse/ShrunkClasses.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Expr.h"
#include "driver/parse/tokens/HiddenState.h"

namespace widthlint {
namespace {

using namespace clang;

/// Stops at the first such expression.
class Finder : public DynamicRecursiveASTVisitor {
 public:
  explicit Finder(const SourceManager& sources) : sources_(sources) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(Decl* declaration) override {
    const bool isOfLibrary =
        declaration && !isa<NamespaceDecl, LinkageSpecDecl>(declaration) &&
        sources_.isInSystemHeader(sources_.getExpansionLoc(declaration->getLocation()));
    return isOfLibrary || DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr* measure) override {
    return !isShrunk(measure->getTypeOfArgument().getNonReferenceType());
  }

  bool VisitOffsetOfExpr(OffsetOfExpr* offset) override {
    return !isShrunk(offset->getTypeSourceInfo()->getType());
  }

 private:
  bool isShrunk(QualType type) {
    const CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    record = record ? record->getDefinition() : nullptr;
    if (!record || !seen_.insert(record).second) return false;
    const auto holdsShrunk = [&](const auto& part) { return isShrunk(part.getType()); };
    return record->getName() == kOmittedType || llvm::any_of(record->bases(), holdsShrunk) ||
           llvm::any_of(llvm::make_pointee_range(record->fields()), holdsShrunk);
  }

  const SourceManager& sources_;
  llvm::DenseSet<const CXXRecordDecl*> seen_;
};

}  // namespace

bool measuresShrunkClass(ASTContext& context) {
  Finder finder(context.getSourceManager());
  return !llvm::all_of(context.getTranslationUnitDecl()->noload_decls(),
                       [&](Decl* declaration) { return finder.TraverseDecl(declaration); });
}

}  // namespace widthlint
