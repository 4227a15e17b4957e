#include "checks/frontend/clang/Unit.h"

#include "checks/frontend/clang/Marks.h"
#include "checks/frontend/clang/WorkItems.h"

namespace widthlint {

using namespace clang;

namespace {

void addWidths(llvm::ArrayRef<TemplateArgument> arguments, const ASTContext& context,
               std::string& text, int depth) {
  for (const TemplateArgument& argument : arguments) {
    // Another function brings other arithmetic.
    if (argument.getKind() == TemplateArgument::Declaration)
      text += argument.getAsDecl()->getNameAsString();
    if (argument.getKind() != TemplateArgument::Type) continue;
    const QualType type = argument.getAsType();
    // Narrower integers are element types, not index types.
    if (type->isIntegerType() && !type->isDependentType() && context.getIntWidth(type) >= 32)
      text += (type->isSignedIntegerType() ? "i" : "u") + std::to_string(context.getIntWidth(type));
    const auto* nested =
        dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
    if (nested && depth > 0)
      addWidths(nested->getTemplateArgs().asArray(), context, text, depth - 1);
    text += ',';
  }
}

}  // namespace

const FunctionDecl* patternOf(const FunctionDecl* function) {
  if (const FunctionDecl* pattern = function->getTemplateInstantiationPattern()) function = pattern;
  return function->getCanonicalDecl();
}

std::optional<Symbol> symbolOf(const FunctionDecl* function) {
  const auto* method = dyn_cast<CXXMethodDecl>(function);
  const bool isNamed = function->getIdentifier() || isa<CXXConstructorDecl>(function);
  if (!isNamed || !function->isExternallyVisible() || (method && method->isVirtual()))
    return std::nullopt;
  Symbol symbol{qualifiedNameOf(function) + "/" + std::to_string(function->getNumParams())};
  llvm::raw_string_ostream signature(symbol.signature);
  const PrintingPolicy& policy = function->getASTContext().getPrintingPolicy();
  if (const auto* owner = dyn_cast<ClassTemplateSpecializationDecl>(function->getDeclContext()))
    printTemplateArgumentList(signature, owner->getTemplateArgs().asArray(), policy);
  if (const TemplateArgumentList* arguments = function->getTemplateSpecializationArgs())
    printTemplateArgumentList(signature, arguments->asArray(), policy);
  for (const ParmVarDecl* parameter : function->parameters())
    signature << parameter->getType().getCanonicalType().getUnqualifiedType() << ',';
  return symbol;
}

bool isKernel(const FunctionDecl* function) {
  return function->hasAttr<CUDAGlobalAttr>() || function->hasAttr<DeviceKernelAttr>() ||
         findMark(function, kKernelMark) ||
         (function->getOverloadedOperator() == OO_Call && workItemOf(function));
}

bool isForDevice(const FunctionDecl* function) {
  const auto* side = function ? function->getAttr<CUDADeviceAttr>() : nullptr;
  return (side && !side->isImplicit()) ||
         (function && (isKernel(function) || workItemOf(function)));
}

bool inspectsKernels(llvm::StringRef name) {
  return (name.consume_front("cuda") || name.consume_front("hip")) &&
         (name.starts_with("Func") || name.starts_with("Occupancy"));
}

std::string widthSignature(const FunctionDecl* function) {
  std::string text;
  if (const TemplateArgumentList* arguments = function->getTemplateSpecializationArgs())
    addWidths(arguments->asArray(), function->getASTContext(), text, 1);
  if (const auto* owner = dyn_cast<ClassTemplateSpecializationDecl>(function->getDeclContext()))
    addWidths(owner->getTemplateArgs().asArray(), function->getASTContext(), text, 1);
  return text;
}

}  // namespace widthlint
