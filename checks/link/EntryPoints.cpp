#include "checks/link/EntryPoints.h"

#include "checks/link/Symbols.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using Kind = CallerCoverage::Kind;

class CallerSearch {
 public:
  CallerSearch(Definition definition, Project& project)
      : home_(*definition.file), function_(*definition.function), project_(project) {}

  CallerCoverage run() && {
    const bool isVouchedFor = function_.isInline ? followInline() : followCalls();
    if (!isVouchedFor) return {.followers = std::move(coverage_.followers)};
    return std::move(coverage_);
  }

 private:
  /// The sizes that a test picks say nothing of the product.
  bool mayVouch(const Fragment& file) const {
    return &file != &home_ && (!file.isTest || home_.isTest);
  }

  bool followInline() {
    if (function_.escapes || function_.exposure == Exposure::Public) return false;
    const auto follows = [&](const Fragment& file) {
      return mayVouch(file) && file.followed.contains(startOf(function_.site));
    };
    const bool isPython = home_.path.ends_with(".py");
    using Test = llvm::function_ref<bool(const Fragment&)>;
    const Test isEnough = function_.isFollowedHere ? Test() : Test(follows);
    const Project::Files users = function_.exposure == Exposure::File ? Project::Files{}
                                 : isPython ? project_.pythonUsersOf(function_.name, home_)
                                            : project_.includersOf(function_.name, home_, isEnough);
    bool isFollowedInRun = function_.isFollowedHere;
    for (const Fragment* file : users.fragments) {
      if (mayVouch(*file) &&
          (file->escaped.contains(startOf(function_.site)) || (isPython && file->hasFailed)))
        return false;
      if (!follows(*file)) continue;
      coverage_.followers.push_back(file);
      isFollowedInRun |= file->isNamed;
    }
    if (!isFollowedInRun && (coverage_.followers.empty() || !users.isComplete)) return false;
    coverage_.kind =
        users.isComplete && function_.exposure != Exposure::Private ? Kind::Covered : Kind::Guarded;
    return true;
  }

  /// Adds the file's calls of `callee`. False if it may have others, or they cannot be carried.
  bool addCallers(const Fragment& file, const std::string& callee) {
    bool hasCall = false;
    for (const Function& caller : file.functions) {
      if (!caller.callees.contains(callee)) continue;
      hasCall = true;
      hasProductCaller_ |= !caller.isSample;
      if (!caller.body) return false;
      coverage_.callers.push_back({{&file, &caller}, callee});
    }
    return !file.hasFailed && (hasCall || !file.lostCode);
  }

  /// A bound function is an entry point, unless Python reaches it only through a private module.
  bool followBinding(const std::string& name) {
    const Project::Files users = project_.pythonUsersOf(name, home_);
    hasProductCaller_ = false;
    for (const Fragment* file : users.fragments) {
      if (!mayVouch(*file)) continue;
      if (!addCallers(*file, name) || file->escapedSymbols.contains(name)) return false;
    }
    return users.isComplete && hasProductCaller_;
  }

  /// Whether the file offers its other functions by name, and so means this one for itself.
  bool isLeftOutOfInterface() {
    return !function_.isDeclaredInHeader &&
           llvm::any_of(home_.functions, [&](const Function& other) {
             return other.site != function_.site &&
                    (other.isDeclaredInHeader || !other.boundAs.empty() ||
                     (other.symbol && !other.isKernel && other.name != function_.name &&
                      llvm::any_of(project_.callersOf(other, home_).fragments,
                                   [&](const Fragment* file) { return mayVouch(*file); })));
           });
  }

  bool followCalls() {
    if (function_.escapes || function_.exposure == Exposure::Public) return false;
    std::set<std::string> boundAs(function_.boundAs.begin(), function_.boundAs.end());
    if (function_.symbol) {
      const std::string& symbol = function_.symbol->name;
      const Project::Files users = project_.callersOf(function_, home_);
      if (!users.isComplete) return false;
      // A kernel in a string is launched by its name, also from its own file.
      const auto launchesIt = [&](const Function& each) { return each.callees.contains(symbol); };
      if (function_.isKernel && llvm::any_of(home_.functions, launchesIt) &&
          (!addCallers(home_, symbol) || home_.undeclaredNames.contains(function_.name)))
        return false;
      for (const Fragment* file : users.fragments) {
        if (!mayVouch(*file)) continue;
        if (!addCallers(*file, symbol) || file->escapedSymbols.contains(symbol) ||
            file->undeclaredNames.contains(function_.name))
          return false;
        for (const Binding& binding : file->bindings)
          if (binding.symbol == symbol) boundAs.insert(binding.name);
      }
    }
    if (!llvm::all_of(boundAs, [&](const std::string& name) { return followBinding(name); }))
      return false;
    const bool isHost = function_.exposure == Exposure::Linked || !boundAs.empty();
    if (!hasProductCaller_ && (!function_.isFollowedHere || (isHost && !isLeftOutOfInterface())))
      return false;
    coverage_.kind = isHost ? Kind::Guarded : Kind::Covered;
    return true;
  }

  const Fragment& home_;
  const Function& function_;
  Project& project_;
  CallerCoverage coverage_;
  bool hasProductCaller_ = false;
};

}  // namespace

CallerCoverage callerCoverageOf(Definition definition, Project& project) {
  return CallerSearch(definition, project).run();
}

}  // namespace widthlint
