#include "checks/frontend/abi/AbiFacts.h"

#include "checks/frontend/abi/PointerFlow.h"
#include "checks/frontend/abi/TypeLayout.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

namespace widthlint {
namespace {

using clang::Expr;
using clang::FunctionDecl;
using llvm::dyn_cast;

struct LaunchFunction {
  llvm::StringLiteral name;
  unsigned kernel;  ///< The position of the kernel among its arguments.
  unsigned list;    ///< The position of `void **args`.
};

constexpr LaunchFunction kLaunchFunctions[] = {
    {"cudaLaunchKernel", 0, 3},
    {"cudaLaunchCooperativeKernel", 0, 3},
    {"cudaLaunchKernelExC", 1, 2},
    {"hipLaunchKernel", 0, 3},
    {"hipLaunchCooperativeKernel", 0, 3},
    {"hipLaunchKernelExC", 1, 2},
    {"hipExtLaunchKernel", 0, 3},
    // These take a handle, which hides the kernel's parameters.
    {"cuLaunchKernel", 0, 9},
    {"cuLaunchCooperativeKernel", 0, 9},
    {"cuLaunchKernelEx", 1, 2},
    {"hipModuleLaunchKernel", 0, 9},
    {"hipModuleLaunchCooperativeKernel", 0, 9},
};

/// A kernel or a list of arguments, and what makes it the one.
struct Option {
  Signature signature;
  PointerFlow::Source source;
};

/// A launch that a function makes. Its callers give what is a parameter of it.
struct Route {
  std::optional<unsigned> kernelParameter;
  std::optional<unsigned> listParameter;
  std::vector<Option> kernels;
  std::vector<Option> lists;
  bool hasUnknownKernel = false;  ///< Besides those in `kernels`.
  bool hasNoList = false;         ///< It is null.
  Site site;                      ///< Of the latest call on the way to the launch.
};

/// Also where errors or templates have left the call unresolved.
std::optional<std::string> calleeName(const clang::CallExpr& call) {
  if (const auto* overloads = dyn_cast<clang::OverloadExpr>(call.getCallee()->IgnoreParens()))
    return overloads->getName().getAsString();
  const FunctionDecl* callee = call.getDirectCallee();
  return callee ? std::optional(callee->getNameAsString()) : std::nullopt;
}

/// Those of `kLaunchFunctions`, and their kin.
bool isRuntimeLaunch(llvm::StringRef name) {
  return (name.starts_with("cu") || name.starts_with("hip")) && name.contains("Launch");
}

/// Not `isInlined`: the command's parser marks every definition so.
bool isInline(const FunctionDecl& function) {
  return function.isInlineSpecified() || function.isConstexpr() ||
         (function.hasBody() && function.getLexicalDeclContext()->isRecord());
}

bool isNull(const Expr* pointer) {
  return llvm::isa<clang::CXXNullPtrLiteralExpr, clang::GNUNullExpr, clang::IntegerLiteral>(
      pointer->IgnoreParenCasts());
}

const Expr* operandOfAddress(const Expr* expression) {
  const auto* address = dyn_cast<clang::UnaryOperator>(expression);
  return address && address->getOpcode() == clang::UO_AddrOf ? address->getSubExpr()->IgnoreParens()
                                                             : nullptr;
}

/// Whether a kernel that is not known could read a slot with other widths. A pointer has only one,
/// and a struct that one of the file's `kernels` takes is the type of both sides.
bool mayDiffer(const Layout& slot, const std::vector<Signature>& kernels) {
  if (llvm::all_of(slot.leaves, [](const Leaf& leaf) { return leaf.kind == LeafKind::Pointer; }))
    return false;
  const auto isSameStruct = [&](const Layout& parameter) {
    return std::ranges::equal(slot.leaves, parameter.leaves, {}, &Leaf::site, &Leaf::site) &&
           slot.size == parameter.size;
  };
  return slot.leaves.size() == 1 || llvm::none_of(kernels, [&](const Signature& kernel) {
           return llvm::any_of(kernel.slots, isSameStruct);
         });
}

/// A slot that differs between paths is known only in the list of its path.
bool mayDiffer(const std::vector<Option>& lists, const std::vector<Signature>& kernels) {
  if (lists.empty()) return true;
  for (size_t position = 0; position < lists.front().signature.slots.size(); ++position) {
    bool isKnown = false;
    for (const Option& list : lists) {
      const Layout& slot = list.signature.slots[position];
      isKnown |= !slot.unknownBecause;
      if (mayDiffer(slot, kernels)) return true;
    }
    if (!isKnown) return true;
  }
  return false;
}

class FactFinder {
 public:
  explicit FactFinder(clang::ASTContext& context)
      : context_(context), sources_(context.getSourceManager()), layouts_(context) {}

  AbiFacts run() {
    addDeclarationsIn(*context_.getTranslationUnitDecl());
    // The list grows as bodies name other functions.
    for (size_t index = 0; index < functions_.size(); ++index) {
      addIfLinked(*functions_[index]);
      walk(*functions_[index]);
    }
    // Another file gives such a helper its kernel or its list.
    for (const FunctionDecl* function : functions_)
      if (function->isExternallyVisible() && !isInline(*function) && !function->isTemplated() &&
          !function->isTemplateInstantiation() && !calledHelpers_.contains(function))
        for (const Route& route : routes_.lookup(function)) noteUnknownSides(route);
    addGapsOfUnknownKernels();
    return std::move(facts_);
  }

 private:
  void walk(const FunctionDecl& function) {
    const clang::Stmt* body = function.getBody();
    if (!body || !walked_.insert(&function).second) return;
    PointerFlow::Variables changed = PointerFlow::walk(
        context_, *body,
        [&](const clang::Stmt& part, const PointerFlow& flow) { visit(part, function, flow); },
        [&](const clang::CallExpr& call, unsigned argument) { return onlyReads(call, argument); });
    for (const clang::ParmVarDecl* parameter : function.parameters())
      if (!changed.contains(parameter)) unchanged_.insert(parameter);
  }

  /// A helper has been walked by the time that this is asked of its call.
  bool onlyReads(const clang::CallExpr& call, unsigned argument) const {
    const FunctionDecl* callee = call.getDirectCallee();
    const FunctionDecl* helper = callee ? callee->getDefinition() : nullptr;
    if (!walked_.contains(helper)) {
      const std::optional<std::string> name = calleeName(call);
      return name && isRuntimeLaunch(*name);
    }
    return !llvm::isa<clang::CXXOperatorCallExpr>(call) && argument < helper->getNumParams() &&
           unchanged_.contains(helper->getParamDecl(argument));
  }

  void addDeclarationsIn(const clang::DeclContext& scope) {
    // Loading all of a precompiled preamble would take longer than the analysis.
    for (const clang::Decl* declaration : scope.noload_decls()) {
      if (sources_.isInMainFile(declaration->getLocation())) addDeclaration(*declaration);
    }
  }

  void addDeclaration(const clang::Decl& declaration) {
    if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
      addFunction(*function);
    } else if (const auto* pattern = dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
      addFunction(*pattern->getTemplatedDecl());
      for (const FunctionDecl* instance : pattern->specializations()) addFunction(*instance);
    } else if (const auto* family = dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
      addDeclarationsIn(*family->getTemplatedDecl());
      for (const auto* instance : family->specializations()) addDeclarationsIn(*instance);
    } else if (const auto* scope = dyn_cast<clang::DeclContext>(&declaration)) {
      addDeclarationsIn(*scope);
    }
  }

  void addFunction(const FunctionDecl& function) {
    const FunctionDecl* definition = function.getDefinition();
    const FunctionDecl* best = definition ? definition : function.getMostRecentDecl();
    if (!sources_.isInSystemHeader(best->getLocation())) functions_.insert(best);
  }

  void visit(const clang::Stmt& part, const FunctionDecl& function, const PointerFlow& flow) {
    const clang::Decl* named = nullptr;
    if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&part)) named = reference->getDecl();
    if (const auto* member = dyn_cast<clang::MemberExpr>(&part)) named = member->getMemberDecl();
    if (const auto* used = llvm::dyn_cast_if_present<FunctionDecl>(named)) addFunction(*used);

    const auto* call = dyn_cast<clang::CallExpr>(&part);
    // A lambda's body is met where it is written, and again where it is called.
    if (!call || call->getNumArgs() == 0 ||
        !calls_.insert({call, flow.isInLaterIteration()}).second)
      return;
    const std::optional<std::string> name = calleeName(*call);
    if (!name) return;
    if (llvm::StringRef(*name).contains(kCInterfaceMarker) && !flow.isInLaterIteration())
      addPackedCall(*call, *name, function, flow);
    for (const LaunchFunction& launch : kLaunchFunctions)
      if (*name == launch.name) return follow({launch.kernel, launch.list}, *call, function, flow);
    const FunctionDecl* callee = call->getDirectCallee();
    const FunctionDecl* helper = callee ? callee->getDefinition() : nullptr;
    if (!functions_.contains(helper) || llvm::isa<clang::CXXOperatorCallExpr>(call)) return;
    walk(*helper);
    calledHelpers_.insert(helper);
    for (Route& route : routes_.lookup(helper)) follow(std::move(route), *call, function, flow);
  }

  void addPackedCall(const clang::CallExpr& call, const std::string& callee,
                     const FunctionDecl& function, const PointerFlow& flow) {
    std::vector<Option> lists = listsOf(call.getArg(0), function, flow);
    Signature packed = lists.size() == 1 ? std::move(lists.front().signature)
                                         : Signature{.name = function.getQualifiedNameAsString(),
                                                     .site = layouts_.siteOf(call.getSourceRange()),
                                                     .slotsUnknown = true};
    packed.symbol = callee;
    facts_.boundaries.packedCalls.push_back(std::move(packed));
  }

  /// Fills in what `call` gives to the launch. What is still a parameter is left to the callers.
  void follow(Route route, const clang::CallExpr& call, const FunctionDecl& function,
              const PointerFlow& flow) {
    const auto takeArgument = [&](std::optional<unsigned>& position) {
      const Expr* argument =
          position && *position < call.getNumArgs() ? call.getArg(*position) : nullptr;
      const clang::ParmVarDecl* own = argument ? flow.parameterOf(argument) : nullptr;
      position.reset();
      if (own && own->getDeclContext() == &function) position = own->getFunctionScopeIndex();
      return argument;
    };
    if (const Expr* kernel = takeArgument(route.kernelParameter)) {
      route.hasUnknownKernel = false;
      for (const PointerFlow::Source& source : flow.sourcesOf(kernel)) {
        if (std::optional<Signature> signature = kernelSignature(source.expression))
          route.kernels.push_back({std::move(*signature), source});
        else
          route.hasUnknownKernel |= !isNull(source.expression);
      }
      if (!route.kernels.empty()) route.kernelParameter.reset();
    }
    if (const Expr* list = takeArgument(route.listParameter)) {
      route.lists = listsOf(list, function, flow);
      route.hasNoList = isNull(list);
    }
    route.site = layouts_.siteOf(call.getSourceRange());
    if (route.kernelParameter || route.listParameter) {
      // Each level of helpers can multiply the launches, and a dispatcher's are much alike.
      constexpr size_t kMostRoutes = 256;
      if (routes_[&function].size() < kMostRoutes) routes_[&function].push_back(std::move(route));
      return;
    }
    // What a template packs is compared in its instantiations.
    if (!function.isTemplated()) noteUnknownSides(route);
    for (const Option& kernel : route.kernels)
      for (const Option& list : route.lists)
        if (!list.source.excludes(kernel.source))
          facts_.launches.push_back(
              {list.signature, kernel.signature, meet(list.source, kernel.source)});
  }

  void addGap(const Route& route, const std::string& what) {
    facts_.gaps.push_back({GapKind::Unsupported, route.site.file, route.site.line,
                           what + " could not be followed, so its types were not compared"});
  }

  void noteUnknownSides(const Route& route) {
    const auto kernel = llvm::find_if(
        route.kernels, [](const Option& each) { return !each.signature.slots.empty(); });
    if (route.lists.empty() && kernel != route.kernels.end())
      addGap(route, "the argument list of '" + kernel->signature.name + "'");
    else if (route.hasUnknownKernel && !route.hasNoList)
      toUnknownKernels_.push_back(route);
  }

  void addGapsOfUnknownKernels() {
    if (toUnknownKernels_.empty()) return;
    std::vector<Signature> kernels;
    for (const FunctionDecl* function : functions_)
      if (function->hasAttr<clang::CUDAGlobalAttr>() && !function->isInvalidDecl())
        kernels.push_back(signatureOf(*function));
    for (const Route& route : toUnknownKernels_)
      if (mayDiffer(route.lists, kernels)) addGap(route, "the kernel of a packed launch");
  }

  /// Whether some run takes both, if their outcomes do not contradict each other.
  static bool meet(const PointerFlow::Source& a, const PointerFlow::Source& b) {
    return !a.isDoubtful && !b.isDoubtful &&
           (std::ranges::includes(a.outcomes, b.outcomes) ||
            std::ranges::includes(b.outcomes, a.outcomes));
  }

  /// One list with the slots that are the same on every path, and one for each source of another.
  std::vector<Option> listsOf(const Expr* list, const FunctionDecl& function,
                              const PointerFlow& flow) {
    const auto slots = flow.slotsOf(list);
    if (!slots) return {};
    const Signature blank{.name = function.getQualifiedNameAsString(),
                          .site = layouts_.siteOf(list->getSourceRange()),
                          .slots = std::vector(slots->size(), pointeeOf(nullptr))};
    std::vector<Option> lists{{blank}};
    for (const auto [position, slot] : llvm::enumerate(*slots))
      for (const PointerFlow::Source& source : slot) {
        Option& option =
            source.outcomes.empty() ? lists.front() : lists.emplace_back(blank, source);
        option.signature.slots[position] = pointeeOf(source.expression);
      }
    return lists;
  }

  Layout pointeeOf(const Expr* pointer) {
    Layout unknown{.unknownBecause = "the type behind this slot is not known"};
    if (!pointer) return unknown;
    const Expr* object = operandOfAddress(pointer);
    if (!object && pointer->getType()->isArrayType()) object = pointer;
    if (!object && !pointer->getType()->isPointerType()) return unknown;
    const clang::QualType type = object ? object->getType() : pointer->getType()->getPointeeType();
    const auto* variable = llvm::dyn_cast_if_present<clang::DeclRefExpr>(object);
    // A character that is not a variable of its own is the start of a buffer.
    if (!variable && (type->isCharType() || type->isStdByteType())) return unknown;

    std::string name;
    llvm::raw_string_ostream out(name);
    (object ? object : pointer)->printPretty(out, nullptr, context_.getPrintingPolicy());
    Layout layout = layouts_.layOut(type, name, pointer->getSourceRange());
    layout.open = !variable;
    if (variable && variable->getDecl()->isInvalidDecl()) return unknown;
    for (Leaf& leaf : layout.leaves) {
      if (variable && leaf.site.line == 0)
        leaf.site = layouts_.siteOf(variable->getDecl()->getLocation());
    }
    return layout;
  }

  std::optional<Signature> kernelSignature(const Expr* kernel) {
    if (const Expr* operand = operandOfAddress(kernel)) kernel = operand;
    if (const auto* reference = dyn_cast<clang::DeclRefExpr>(kernel)) {
      if (const auto* function = dyn_cast<FunctionDecl>(reference->getDecl()))
        return function->isInvalidDecl() ? std::nullopt : std::optional(signatureOf(*function));
    }
    clang::QualType type = kernel->getType();
    if (type->isPointerType()) type = type->getPointeeType();
    const auto* prototype = type->getAs<clang::FunctionProtoType>();
    if (!prototype || prototype->isDependentType()) return std::nullopt;
    Signature signature{.name = type.getAsString(context_.getPrintingPolicy()),
                        .site = layouts_.siteOf(kernel->getSourceRange())};
    for (const clang::QualType parameter : prototype->param_types())
      signature.slots.push_back(layouts_.layOut(parameter, "parameter", kernel->getSourceRange()));
    return signature;
  }

  Signature signatureOf(const FunctionDecl& function) {
    Signature signature{.name = function.getQualifiedNameAsString(),
                        .site = layouts_.siteOf(function.getLocation()),
                        .defined = function.isDefined()};
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
      const std::string name = parameter->getNameAsString();
      signature.slots.push_back(layouts_.layOut(
          parameter->getType(), name.empty() ? "parameter" : name, parameter->getSourceRange()));
    }
    signature.hasResult = !function.getReturnType()->isVoidType();
    if (signature.hasResult)
      signature.slots.push_back(
          layouts_.layOut(function.getReturnType(), "result", function.getLocation()));
    return signature;
  }

  bool isProjectRecord(clang::QualType type) const {
    if (type->isPointerOrReferenceType()) type = type->getPointeeType();
    const clang::RecordDecl* record = type->getAsRecordDecl();
    return record && !sources_.isInSystemHeader(record->getLocation());
  }

  void addIfLinked(const FunctionDecl& function) {
    if (function.isInvalidDecl() || function.isTemplated() || isInline(function) ||
        function.isMain() || function.isTemplateInstantiation() || !function.hasPrototype() ||
        !function.isExternallyVisible())
      return;
    // One name stands for many functions here, and OpenCL's programs are not linked together.
    if (function.hasAttr<clang::OverloadableAttr>() || context_.getLangOpts().OpenCL) return;
    std::string symbol = function.getNameAsString();
    if (!function.isExternC()) {
      // The linker checks a C++ function's parameter types, but not what is inside a struct.
      if (llvm::none_of(function.parameters(), [&](const clang::ParmVarDecl* parameter) {
            return isProjectRecord(parameter->getType());
          }))
        return;
      symbol = function.getQualifiedNameAsString() + " " +
               function.getType().getCanonicalType().getAsString();
    }
    Signature signature = signatureOf(function);
    signature.symbol = std::move(symbol);
    for (const Layout& slot : signature.slots)
      layouts_.addRecordsBehind(slot, facts_.boundaries.records);
    facts_.boundaries.linked.push_back(std::move(signature));
  }

  clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  TypeLayouts layouts_;
  llvm::SetVector<const FunctionDecl*> functions_;
  llvm::DenseSet<std::pair<const clang::CallExpr*, unsigned>> calls_;
  llvm::DenseSet<const clang::ParmVarDecl*> unchanged_;
  llvm::DenseSet<const FunctionDecl*> walked_;
  llvm::DenseSet<const FunctionDecl*> calledHelpers_;
  llvm::DenseMap<const FunctionDecl*, std::vector<Route>> routes_;
  std::vector<Route> toUnknownKernels_;
  AbiFacts facts_;
};

}  // namespace

AbiFacts findAbiFacts(clang::ASTContext& context) { return FactFinder(context).run(); }

}  // namespace widthlint
