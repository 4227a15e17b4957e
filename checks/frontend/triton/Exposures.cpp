// Python hides nothing, so conventions tell which functions are a project's interface.

#include "checks/frontend/triton/Exposures.h"

#include <algorithm>

#include "checks/frontend/triton/Vocabulary.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint::triton {
namespace {

/// A decorator may make a function known under another name. Those of kernels are mostly tuners
/// and launch caches, of which each project has its own.
bool isRegistered(const Node& function, bool isKernel) {
  return std::ranges::any_of(function[2].children, [&](const Node& decorator) {
    const llvm::StringRef name = python::decoratorName(decorator);
    return isKernel ? name.contains_insensitive("regist") || name.contains_insensitive("export")
                    : !isListed(Words::TransparentWrappers, name);
  });
}

bool isPrivate(const python::Outline& outline, const Node& definition) {
  const Node* parent = outline.parentOf(definition);
  if (!parent && outline.exported.contains(definition.text)) return false;
  return (definition.text.starts_with('_') && !definition.text.ends_with("__")) ||
         (parent && isPrivate(outline, *parent));
}

}  // namespace

Exposure exposureOf(const Module& module, const Node& function, bool isKernel) {
  const python::Outline& outline = module.outline();
  if (isRegistered(function, isKernel) ||
      (!outline.parentOf(function) && outline.exported.contains(function.text)))
    return Exposure::Public;
  if (outline.isNested(function)) return Exposure::File;
  if (isKernel) return Exposure::Project;
  return isPrivate(outline, function) ? Exposure::Private : Exposure::Public;
}

bool isSample(const Module& module, const Node& function) {
  const llvm::StringRef name = llvm::StringRef(function.text).ltrim('_');
  const Node* parent = module.outline().parentOf(function);
  return name == "main" || name.starts_with_insensitive("test") || name.starts_with("bench") ||
         name.starts_with("example") || name.starts_with("demo") ||
         (parent && isSample(module, *parent));
}

}  // namespace widthlint::triton
