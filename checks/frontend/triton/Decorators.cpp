// A decorator is taken to pass the call on, so that the function keeps its arguments. One of the
// project's may refuse some sizes first, so its wrapper is run for the paths on which it does call.

#include "checks/frontend/triton/Interpreter.h"
#include "checks/frontend/triton/Vocabulary.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint::triton {
namespace {

/// A decorator, the check that its wrapper calls, and a helper of that.
constexpr unsigned kDeepestCheck = 2;

bool contains(const Node& root, llvm::function_ref<bool(const Node&)> matches) {
  bool found = false;
  walk(root, [&](const Node& node) { return !(found = found || matches(node)); });
  return found;
}

bool isOrdering(const Node& node) {
  return node.is(Syntax::Link) && isOneOf(node.text, {"Lt", "LtE", "Gt", "GtE"});
}

bool isExit(const Node& node) { return node.is(Syntax::Raise) || node.is(Syntax::Return); }

bool checksSizes(Interpreter& interpreter, const Object& object, unsigned depth = 0) {
  const auto* function = object.as<Function>();
  if (!function || !function->node->is(Syntax::Function) || function->isJit) return false;
  return contains((*function->node)[1], [&](const Node& node) {
    if (node.is(Syntax::Assert) || (node.is(Syntax::If) && contains(node, isExit)))
      return contains(node[0], isOrdering);
    if (!node.is(Syntax::Call)) return false;
    if (node[0].text.starts_with("_check") && contains(node, isOrdering)) return true;
    const std::optional<Object> callee = node[0].is(Syntax::Name) && depth < kDeepestCheck
                                             ? interpreter.global(*function->module, node[0].text)
                                             : std::nullopt;
    return callee && checksSizes(interpreter, *callee, depth + 1);
  });
}

/// Whether a test of the sizes of `given` also holds for `passed`, as for its contiguous copy.
bool hasSameSizes(const Object& passed, const Object& given) {
  if (const auto* choice = passed.as<Choice>(); choice && !identical(passed, given))
    return hasSameSizes(choice->ifTrue, given) && hasSameSizes(choice->ifFalse, given);
  const Unknown* tensor = given.unknown();
  return identical(passed, given) || (tensor && tensor->extents && passed.unknown() &&
                                      passed.unknown()->extents == tensor->extents);
}

}  // namespace

void Interpreter::assumeDecoratorChecks(const Function& function, const Call& made) {
  const Node& node = *function.node;
  if (!node.is(Syntax::Function) || function.isJit || arithmetic_.onDevice()) return;
  // Innermost first. One without source may register what lies below it.
  std::vector<const Node*> decorators;
  size_t needed = 0;
  for (const Node& decorator : llvm::reverse(node[2].children)) {
    if (isListed(Words::TransparentWrappers, python::decoratorName(decorator))) continue;
    const std::optional<Object> own =
        resolve(*function.module, decorator.is(Syntax::Call) ? decorator[0] : decorator);
    if (!own || !own->as<Function>()) break;
    decorators.push_back(&decorator);
    if (checksSizes(*this, *own)) needed = decorators.size();
  }
  if (needed == 0) return;

  const GuardId before = builder_.guard();
  const bool hadEscaped = result_.escaped.erase(&node) != 0;
  decorated_.try_emplace(&node);
  const Object wrapped = inFrame(*function.module, nullptr, function.closure, [&] {
    Object callee = share(Function{function.module, &node, function.closure});
    for (const Node* decorator : std::span(decorators).first(needed))
      callee = call(evaluate(*decorator), {*decorator, at(*decorator), {{callee}}});
    return callee;
  });
  if (wrapped.as<Function>()) {
    Function wrapper = *wrapped.as<Function>();
    llvm::append_range(wrapper.bound.positional, function.bound.positional);
    wrapper.bound.keywords.insert(function.bound.keywords.begin(), function.bound.keywords.end());
    expand(wrapper, made);
  }
  const auto calls = std::move(decorated_.extract(&node).mapped());
  const Dict given = match(function, made.arguments, made.origin);
  bool passesOn = !calls.empty() && !result_.escaped.contains(&node);
  std::vector<GuardId> paths;
  for (const auto& [path, passed] : calls) {
    paths.push_back(path);
    for (const auto& [name, argument] : given)
      passesOn &= passed.contains(name) && hasSameSizes(passed.at(name), argument);
  }
  builder_.setGuard(passesOn ? builder_.join(paths) : before);
  if (hadEscaped) result_.escaped[&node] = function.module;
}

}  // namespace widthlint::triton
