#include "driver/parse/ShrunkClasses.h"

#include "clang/AST/Expr.h"
#include "driver/parse/ProjectVisitor.h"
#include "driver/parse/tokens/HiddenState.h"

namespace widthlint {
namespace {

using namespace clang;

/// Stops at the first such expression.
class Finder : public ProjectVisitor {
 public:
  explicit Finder(ASTContext& context) : ProjectVisitor(context) {
    ShouldVisitTemplateInstantiations = true;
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

  llvm::DenseSet<const CXXRecordDecl*> seen_;
};

}  // namespace

bool measuresShrunkClass(ASTContext& context) { return !Finder(context).traverseProject(); }

}  // namespace widthlint
