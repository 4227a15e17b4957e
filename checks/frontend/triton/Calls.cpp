// Calls: how arguments meet parameters, and which callees are expanded in place.

#include <utility>

#include "checks/frontend/triton/Exposures.h"
#include "checks/frontend/triton/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint::triton {
namespace {

/// Calls are expanded in place, so these bound a program's size. Further calls are cut off.
constexpr size_t kDeepestCall = 24;
constexpr unsigned kMostHostCalls = 300;
constexpr unsigned kMostDeviceRecursion = 4;
// The guards and results of code that is covered elsewhere are followed only this far.
constexpr size_t kDeepestCoveredCall = 5;
constexpr unsigned kMostCoveredCalls = 40;

bool isGenerator(const Node& function) {
  bool found = false;
  walk(function[1], [&](const Node& node) {
    found |= node.is(Syntax::Yield);
    return !found && !node.is(Syntax::Function);
  });
  return found;
}

bool isCallable(const Object& object) {
  if (const auto* choice = object.as<Choice>())
    return isCallable(choice->ifTrue) || isCallable(choice->ifFalse);
  if (const auto* tuple = object.as<Tuple>()) return std::ranges::any_of(*tuple, isCallable);
  if (const auto* dict = object.as<Dict>())
    return std::ranges::any_of(*dict, [](const auto& entry) { return isCallable(entry.second); });
  return object.as<Function>() || object.as<Class>() || object.as<Partial>();
}

}  // namespace

Arguments Interpreter::evaluateArguments(const Node& positional, const Node* keywords) {
  Arguments arguments;
  for (const Node& node : positional.children) {
    const bool isSpread = node.is(Syntax::Starred);
    Object value = evaluate(isSpread ? node[0] : node);
    const auto* property = value.as<Property>();
    const bool isSized = isSpread && (!property || tensors_.knownRank(*property->tensor));
    if (const std::optional<Tuple> all = isSized ? elements(value, SIZE_MAX) : std::nullopt) {
      arguments.positional.insert(arguments.positional.end(), all->begin(), all->end());
      continue;
    }
    if (isSpread) arguments.spreads.push_back(arguments.positional.size());
    arguments.positional.push_back(std::move(value));
  }
  if (!keywords) return arguments;
  for (const Node& keyword : keywords->children) {
    Object value = evaluate(keyword[0]);
    if (!keyword.text.empty())
      arguments.keywords[keyword.text] = std::move(value);
    else if (const auto* dict = value.as<Dict>())
      arguments.keywords.insert(dict->begin(), dict->end());
    else
      arguments.keywords[Arguments::kUnknownKeywords] = None{};
  }
  return arguments;
}

Object Interpreter::evaluateCall(const Node& node) {
  const bool isMethod = node[0].is(Syntax::Attribute) &&
                        !(node[0][0].is(Syntax::Call) && node[0][0][0].text == "super");
  const Object target = evaluate(isMethod ? node[0][0] : node[0]);
  const Call made{node, at(node), evaluateArguments(node[1], &node[2])};
  return onEach(target, [&](const Object& one) {
    return isMethod ? callMethod(one, made) : call(one, made);
  });
}

Object Interpreter::callMethod(const Object& object, const Call& made) {
  const std::string& name = made.node[0].text;
  const std::optional<Object> known = object.as<Symbol>() || object.as<Package>()
                                          ? attribute(object, name, made.node[0])
                                          : knownAttribute(object, name, made.node[0]);
  if (known) return onEach(*known, [&](const Object& callee) { return call(callee, made); });
  if (std::optional<Object> result = callCuteMethod(object, made)) return std::move(*result);
  if (const auto* function = object.as<Function>(); function && isOneOf(name, {"warmup", "run"})) {
    Function kernel = *function;
    const Object* grid = made.arguments.find(SIZE_MAX, "grid");
    if (name == "run" && grid) kernel.grid = *grid;
    if (kernel.grid) launch(kernel, made);
    kernel.isCompiled = true;
    kernel.grid.reset();
    // A compiled kernel keeps its constexprs, and takes the other arguments anew.
    kernel.bound.keywords = match(kernel, made.arguments, made.origin);
    return share(std::move(kernel));
  }
  if (arithmetic_.onDevice() && !object.as<Tuple>()) {
    // Triton's tensor methods are its functions, with the tensor first.
    Call asFunction = made;
    asFunction.arguments.prepend(object);
    const bool isDescriptor = !object.as<Pointer>() && isOneOf(name, {"load", "store"});
    return isDescriptor ? callUnknown(made) : callLanguage(name, asFunction);
  }
  const auto* unknown = object.as<UnknownRef>();
  if (!unknown) return callOnContainer(object, made);
  if (name == "save_for_backward" && made.arguments.spreads.empty()) {
    store({unknown->get(), "saved_tensors"}, share(made.arguments.positional), object);
    return None{};
  }
  if (!(*unknown)->isTensor) escapeMethods(name);
  escapeArguments(made.arguments);
  return callOnTensor(*unknown, name, made);
}

Object Interpreter::call(const Object& callee, const Call& made) {
  if (const auto* symbol = callee.as<Symbol>()) return callLibrary(symbol->name, made);
  if (const Object* only = made.arguments.find(0); only && callee.as<DataType>())
    return castTo(*callee.as<DataType>(), *only, made);
  if (const Object* only = made.arguments.find(0); only && callee.as<View>())
    return indexIn(*callee.as<View>(), *only, made.node);
  if (const auto* function = callee.as<Function>()) {
    if (function->cute != Cute::No) return callCuteFunction(*function, made);
    if (!function->grid) return expand(*function, made);
    launch(*function, made);
    Function compiled = *function;
    compiled.isCompiled = true;
    compiled.grid.reset();
    return share(std::move(compiled));
  }
  if (const auto* type = callee.as<Class>()) return construct(*type, made);
  if (const auto* partial = callee.as<Partial>()) {
    Call whole = made;
    for (auto bound = partial->bound.positional.rbegin(); bound != partial->bound.positional.rend();
         ++bound)
      whole.arguments.prepend(*bound);
    whole.arguments.keywords.insert(partial->bound.keywords.begin(), partial->bound.keywords.end());
    return onEach(partial->callee, [&](const Object& one) { return call(one, whole); });
  }
  if (classIn(callee))
    for (const std::string_view name : {"__call__", "forward"})
      if (const auto method = knownAttribute(callee, name, made.node);
          method && method->as<Function>())
        return call(*method, made);
  const Object* first = made.arguments.find(0);
  if (const auto* tuner = callee.as<Tuner>(); tuner && first && first->as<Function>()) {
    Function tuned = *first->as<Function>();
    tuned.tuners.insert(tuned.tuners.begin(), *tuner);
    return share(std::move(tuned));
  }
  doubtContents(made);
  return callUnknown(made);
}

Object Interpreter::callUnknown(const Call& made) {
  if (arithmetic_.isCute()) {
    for (const Object& argument : made.arguments.positional)
      if (argument.as<View>()) reshaped(*argument.as<View>(), made.node);
  }
  pinArguments(made);
  escapeArguments(made.arguments);
  // A wrapper of a kernel gives back something that launches the same.
  const Object* first = made.arguments.find(0);
  if (!arithmetic_.onDevice() && first && first->as<Function>() && first->as<Function>()->isJit)
    return *first;
  Object result = unknownAt(made.node);
  result.unknown()->isUnread = arithmetic_.onDevice();
  return result;
}

/// Whether the limits allow `function` to be expanded here.
bool Interpreter::spendCall(const Function& function) {
  const auto open = std::ranges::count(frames_, function.node, &Frame::function);
  if (frames_.size() > kDeepestCall) return false;
  // A kernel's recursion ends at compile time.
  if (arithmetic_.onDevice()) return open <= kMostDeviceRecursion;
  if (open > 1 || (isCovered() && frames_.size() > coveredFrom_ + kDeepestCoveredCall))
    return false;
  if (function.node->is(Syntax::Lambda)) return true;
  return isCovered() ? ++coveredCalls_ <= kMostCoveredCalls : ++hostCalls_ <= kMostHostCalls;
}

/// A call that is not expanded. On the host, the callee is then an entry with free parameters.
Object Interpreter::cutOff(const Function& function, const Call& made) {
  if (arithmetic_.onDevice() || (function.node->is(Syntax::Lambda) && !isCovered()))
    addGap(GapKind::Budget, made.origin,
           "'" + spell(made.node) + "' is nested too deeply to follow");
  doubtContents(made);
  if (isCovered()) return unknownAt(made.node);
  if (function.node->is(Syntax::Function)) escapeFunction(function);
  return callUnknown(made);
}

/// A public function is lowered with free parameters in any case. That is all that its launches
/// need, for a caller in another file or a sample, unless the caller hands it something to launch
/// or has changed what it takes to be fixed.
bool Interpreter::coversItself(const Function& function, const Arguments& arguments) {
  const Node* entry = frames_.front().function;
  return !unit_.keepsEntriesWhole && !overridesFixedState_ && function.node->is(Syntax::Function) &&
         !function.isJit && !arithmetic_.onDevice() &&
         (function.module != &unit_.module || !entry || isSample(unit_.module, *entry)) &&
         exposureOf(*function.module, *function.node, false) == Exposure::Public &&
         !isSample(*function.module, *function.node) && !isCallable(share(arguments.positional)) &&
         !isCallable(share(arguments.keywords)) && !isCallable(share(function.bound.positional)) &&
         !isCallable(share(function.bound.keywords));
}

/// The arguments by parameter name. Those that are left to their defaults are missing.
Dict Interpreter::match(const Function& function, Arguments arguments, OriginId origin) {
  const std::vector<Node>& parameters = (*function.node)[0].children;
  Tuple positional = function.bound.positional;
  Dict matched = std::move(arguments.keywords);
  // Sequences of unknown length, such as `*x.stride()`, share the parameters that nothing else
  // fills.
  const auto open = std::ranges::count_if(parameters, [&](const Node& parameter) {
    const bool isTuned =
        !function.tuners.empty() && function.module->textOf(parameter[0]).ends_with("constexpr");
    return parameter.is(Syntax::Parameter) && !parameter[1].present() &&
           !matched.contains(parameter.text) && !isTuned;
  });
  const auto spreads = std::ssize(arguments.spreads);
  const auto spare = open - std::ssize(positional) - std::ssize(arguments.positional) + spreads;
  for (size_t index = 0; index < arguments.positional.size(); ++index) {
    if (std::ranges::find(arguments.spreads, index) == arguments.spreads.end()) {
      positional.push_back(arguments.positional[index]);
    } else if (spare > 0 && spare % spreads == 0) {
      const Tuple spread = unpack(arguments.positional[index], spare / spreads, origin);
      positional.insert(positional.end(), spread.begin(), spread.end());
    } else {
      matched[Arguments::kUnknownKeywords] = None{};
      break;
    }
  }
  auto next = positional.begin();
  for (const Node& parameter : parameters) {
    if (parameter.is(Syntax::RestParameter))
      matched[parameter.text] =
          share(Tuple(std::exchange(next, positional.end()), positional.end()));
    else if (next != positional.end() && !matched.contains(parameter.text))
      matched[parameter.text] = *next++;
  }
  matched.insert(function.bound.keywords.begin(), function.bound.keywords.end());
  return matched;
}

Object Interpreter::expand(const Function& function, const Call& made) {
  const Node& node = *function.node;
  if (!isCovered()) coveredCalls_ = 0;
  if (const auto calls = decorated_.find(&node); calls != decorated_.end()) {
    if (builder_.reachable())
      calls->second.emplace_back(builder_.guard(), match(function, made.arguments, made.origin));
    return unknownAt(made.node);
  }
  if (isGenerator(node) || !spendCall(function)) return cutOff(function, made);
  const llvm::SaveAndRestore covered(
      coveredFrom_,
      !isCovered() && coversItself(function, made.arguments) ? frames_.size() : coveredFrom_);
  const llvm::SaveAndRestore outerLoops(loops_, {});
  const GuardId before = builder_.guard();
  assumeDecoratorChecks(function, made);
  const GuardId checked = builder_.guard();
  Dict arguments = match(function, made.arguments, made.origin);
  const bool usesDefaults = !arguments.contains(Arguments::kUnknownKeywords);
  const size_t requirements = arithmetic_.requirementCount();
  const unsigned jumps = jumps_;
  const bool isLambda = node.is(Syntax::Lambda);
  if (!isCovered()) result_.expanded[&node] = function.module;
  Object result =
      inFrame(*function.module, isLambda ? frame().function : &node, function.closure, [&] {
        for (const Node& parameter : node[0].children) {
          auto given = arguments.extract(parameter.text);
          Object value = given                                     ? std::move(given.mapped())
                         : parameter.is(Syntax::KeywordsParameter) ? share(arguments)
                         : parameter[1].present() && usesDefaults  ? evaluate(parameter[1])
                                                                   : freeParameter(parameter);
          if (const auto* integer = value.as<Integer>())
            value = Integer{builder_.copy(integer->id, parameter.text, at(parameter)),
                            integer->isPython, integer->base};
          names()[parameter.text] = std::move(value);
        }
        if (isLambda) return evaluate(node[1]);
        frame().call = made.origin;
        execute(node[1]);
        return finishCall();
      });
  jumps_ = jumps;
  // A helper that cannot return is a stub that something else replaces.
  if (!builder_.reachable() && before != kUnreachable && function.module != &unit_.module) {
    builder_.setGuard(before);
    return unknownAt(made.node);
  }
  // A wrapper that does not call the function may still return.
  if (checked != before) builder_.setGuard(before);
  arithmetic_.requireAgain(requirements);
  return result;
}

}  // namespace widthlint::triton
