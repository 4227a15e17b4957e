#include "checks/repair/Repair.h"

#include "checks/repair/Casts.h"
#include "checks/repair/Declarations.h"
#include "checks/repair/Steps.h"
#include "checks/repair/Uses.h"

namespace widthlint::repair {

using namespace clang;

namespace {

void widenHelperCalls(const FunctionDecl* helper, const Steps& steps, Plan& plan) {
  std::vector<const CallExpr*> calls;
  for (const Occurrence& use : plan.source.occurrences().usageOf(helper).references)
    if (const auto* call = dyn_cast<CallExpr>(use.node);
        call && call->getDirectCallee() == helper && steps.functions.contains(use.root->function))
      calls.push_back(call);
  if (calls.empty() || !llvm::all_of(calls, followsArguments))
    return plan.patch.refuse("'" + helper->getNameAsString() +
                             "' computes in a type that is chosen elsewhere");
  const bool isWidened =
      llvm::any_of(calls, [&](const Expr* call) { return plan.widths.grows(call); });
  for (const CallExpr* call : calls) {
    if (!isWidened) plan.cast(call->getArg(0), plan.widthFor(plan.source.typeOf(call)));
    if (plan.widths.grows(call)) plan.steps.insert(plan.source.macros.placeOf(call));
  }
}

void widenTruncation(const Expr* truncation, Plan& plan) {
  const auto* written = dyn_cast<ExplicitCastExpr>(truncation);
  const std::optional<IntType> type = plan.source.typeOf(truncation);
  if (written && type &&
      holdsSeveralValues(written->getSubExprAsWritten(), type->bits, plan.source))
    return plan.patch.refuse("the bits that " + plan.quote(truncation) +
                             " drops mean something else");
  if (written && type == kUInt32 && !plan.source.isIndex(truncation) &&
      plan.signs.of(written->getSubExprAsWritten()) >= Negative::BySum)
    return plan.patch.refuse(plan.quote(truncation) + " may be meant to wrap a negative number");
  if (written && type && type->bits <= 8)
    return plan.patch.refuse(plan.quote(truncation) + " takes one byte, most likely on purpose");
  widenConversion(truncation, plan);
}

void makePlan(const Steps& steps, Plan& plan) {
  for (const auto* kind : {&steps.operations, &steps.truncations, &steps.others})
    for (const Expr* step : *kind) plan.steps.insert(plan.source.macros.placeOf(bare(step)));
  for (const Expr* sink : steps.sinks) plan.sinks.insert(plan.source.macros.placeOf(bare(sink)));
  for (const DeclaratorDecl* declaration : steps.declarations)
    if (!isDeduced(declaration)) planDeclaration(declaration, plan);
  for (const DeclaratorDecl* declaration : plan.choices.further) planDeclaration(declaration, plan);
  for (const Expr* truncation : steps.truncations) widenTruncation(truncation, plan);
  for (const Expr* operation : steps.operations) widenOperation(operation, plan);
  for (const FunctionDecl* helper : steps.helpers) widenHelperCalls(helper, steps, plan);
  for (const DeclaratorDecl* declaration : steps.declarations)
    if (plan.widths.after(declaration) == Width::Narrow) plan.want(declaration);
  if (!plan.wanted.empty() || plan.patch.isRefused()) return;
  adaptUses(plan);
  if (!plan.wanted.empty()) return;
  for (const Expr* operation : steps.operations)
    if (plan.widths.after(operation) == Width::Narrow)
      plan.patch.refuse(plan.quote(operation) + " goes where only 32 bits keep their meaning");
  writeDeclarations(plan);
}

struct Attempt {
  Repair repair;
  size_t casts = 0;
  size_t adaptations = 0;
  bool wasGenerous = false;

  /// Less is better: a safe fix, then one that is safe unless other files see it, and so on.
  int risk() const {
    if (!repair.fix) return 3;
    return !repair.fix->unsafeBecause ? 0 : repair.fix->sharedNames.empty() ? 2 : 1;
  }
  auto cost() const { return std::pair(risk(), casts + adaptations); }
};

Attempt attempt(const Steps& steps, Choices choices, const Source& source) {
  for (bool wasGenerous = false;;) {
    Plan plan(source, choices);
    makePlan(steps, plan);
    wasGenerous |= plan.wasGenerous;
    if (plan.wanted.empty() || plan.patch.isRefused())
      return {std::move(plan.patch).finish(), plan.casts, plan.adaptations + plan.mixedSigns,
              wasGenerous};
    choices.further.insert_range(plan.wanted);
  }
}

/// A local variable that is a factor in several of the products. One wider declaration reads better
/// than a cast in each.
const VarDecl* commonFactor(const Steps& steps, const Source& source) {
  llvm::MapVector<TokenId, std::pair<const VarDecl*, llvm::DenseSet<Place>>> products;
  for (const Expr* operation : steps.operations) {
    const std::optional<Operation> product = asOperation(operation);
    if (!product || product->kind != BO_Mul || steps.operations.contains(bare(product->left)))
      continue;
    for (const VarDecl* factor : factorsOf(operation)) {
      auto& [variable, places] = products[source.macros.tokenIdOf(factor)];
      variable = factor;
      places.insert(source.macros.placeOf(operation));
    }
  }
  const VarDecl* best = nullptr;
  size_t most = 1;
  for (const auto& [variable, places] : llvm::make_second_range(products))
    if (places.size() > most && !steps.declarations.contains(variable)) {
      best = variable;
      most = places.size();
    }
  return best;
}

/// The type parameter that a kernel has for its indices: a signed integer in every instantiation,
/// and 64 bits wide in those that go wrong.
const NamedDecl* ownIndexType(const Steps& steps, const Source& source) {
  if (steps.functions.empty()) return nullptr;
  const FunctionTemplateDecl* generic = steps.functions.front()->getPrimaryTemplate();
  if (!generic) return nullptr;
  const FunctionDecl* pattern = patternOf(steps.functions.front())->getDefinition();
  if (!pattern || !pattern->getDescribedFunctionTemplate()) return nullptr;
  for (const auto [index, parameter] :
       llvm::enumerate(*pattern->getDescribedFunctionTemplate()->getTemplateParameters())) {
    const auto typeIn = [&, index = index](const FunctionDecl* instance) {
      const TemplateArgument& argument = instance->getTemplateSpecializationArgs()->get(index);
      return argument.getKind() == TemplateArgument::Type
                 ? integerType(argument.getAsType(), source.context)
                 : std::nullopt;
    };
    const bool typesAnIndex =
        llvm::any_of(pattern->decls(), [&, parameter = parameter](const Decl* each) {
          const auto* variable = dyn_cast<VarDecl>(each);
          const auto* open =
              variable ? dyn_cast<TemplateTypeParmType>(variable->getType().getTypePtr()) : nullptr;
          return open && open->getDecl() == parameter && source.isIndex(variable);
        });
    if (typesAnIndex &&
        llvm::all_of(generic->specializations(),
                     [&](const FunctionDecl* each) {
                       return typeIn(each) == kInt32 || typeIn(each) == kInt64;
                     }) &&
        llvm::all_of(steps.functions,
                     [&](const FunctionDecl* each) {
                       return each->getPrimaryTemplate() == generic && typeIn(each) == kInt64;
                     }) &&
        llvm::all_of(steps.declarations, [&](const DeclaratorDecl* each) {
          return !isa<ParmVarDecl>(each) &&
                 integerType(valueTypeOf(each), source.context) == kInt32;
        }))
      return parameter;
  }
  return nullptr;
}

}  // namespace

Repair widenChains(const Source& source, std::span<const NarrowChain> chains) {
  const Steps steps = stepsOf(chains, source);
  if (steps.obstacle) return {.whyNot = steps.obstacle};
  Choices chosen{.indexType = ownIndexType(steps, source)};
  Attempt best = attempt(steps, chosen, source);
  const auto consider = [&](const auto& vary) {
    Choices choices = chosen;
    vary(choices);
    Attempt other = attempt(steps, choices, source);
    if (other.cost() >= best.cost()) return;
    best = std::move(other);
    chosen = std::move(choices);
  };
  // Where a wider signature is the only risk, the project will most likely clear it.
  if (best.wasGenerous && best.risk() > 1)
    consider([](Choices& choices) { choices.isGenerous = false; });
  if (const VarDecl* factor = best.casts > 1 ? commonFactor(steps, source) : nullptr)
    consider([&](Choices& choices) { choices.further.insert(factor); });
  for (const Choices::Sign sign : {Choices::Sign::Signed, Choices::Sign::Unsigned})
    if (best.adaptations > 0 || !best.repair.fix)
      consider([&](Choices& choices) { choices.sign = sign; });
  return std::move(best.repair);
}

}  // namespace widthlint::repair
