// A function is judged by its callers only if all of them were followed. Wherever the interpreter
// loses sight of an object, the functions in it are recorded as escaped.

#include "checks/frontend/triton/Exposures.h"
#include "checks/frontend/triton/Interpreter.h"

namespace widthlint::triton {

/// Code that cannot be seen may call a function or access a pointer, and may need an integer to
/// keep its type.
void Interpreter::escape(const Object& object) {
  if (const auto* pointer = object.as<Pointer>()) {
    memory_.access(*pointer, builder_.truth(true), kNoOrigin);
  } else if (const auto* view = object.as<View>()) {
    if (view->pointer) escape(share(*view->pointer));
  } else if (const auto* integer = object.as<Integer>()) {
    if (arithmetic_.onDevice()) result_.rules.pins.push_back({integer->id});
  } else if (const auto* tuple = object.as<Tuple>()) {
    for (const Object& element : *tuple) escape(element);
  } else if (const auto* dict = object.as<Dict>()) {
    for (const auto& [key, value] : *dict) escape(value);
  } else if (const auto* choice = object.as<Choice>()) {
    escape(choice->ifTrue);
    escape(choice->ifFalse);
  } else if (const auto* function = object.as<Function>()) {
    escapeFunction(*function);
  } else if (const Class* type = classIn(object)) {
    for (const Node& member : (*type->node)[0].children)
      if (member.is(Syntax::Function) &&
          (!member.text.starts_with('_') || member.text.ends_with("__")) &&
          (object.as<Class>() || member.text != "__init__") &&
          exposureOf(*type->module, member, false) != Exposure::Public)
        result_.escaped[&member] = type->module;
  }
}

void Interpreter::pin(const Object& object, const Node* node) {
  if (const auto* integer = object.as<Integer>(); integer && !integer->isPython)
    result_.rules.pins.push_back({integer->id, {frame().module, node}});
  if (const auto* tuple = object.as<Tuple>()) {
    const bool isSpelled =
        node && node->is(Syntax::Tuple) && (*node)[0].children.size() == tuple->size();
    for (size_t index = 0; index < tuple->size(); ++index)
      pin((*tuple)[index], isSpelled ? &(*node)[0][index] : nullptr);
  }
}

/// A repair must leave these arguments the types that they have.
void Interpreter::pinArguments(const Call& made, bool onlyTuples) {
  if (!arithmetic_.onDevice() || !made.node.is(Syntax::Call)) return;
  const auto add = [&](const Object& argument, const Node* node) {
    if (!onlyTuples || argument.as<Tuple>()) pin(argument, node);
  };
  std::vector<const Node*> nodes;
  const Tuple& given = made.arguments.positional;
  if (given.size() == made.node[1].children.size() + 1 && made.node[0].is(Syntax::Attribute))
    nodes.push_back(&made.node[0][0]);
  for (const Node& node : made.node[1].children)
    nodes.push_back(node.is(Syntax::Starred) ? nullptr : &node);
  for (size_t index = 0; index < given.size(); ++index)
    add(given[index], nodes.size() == given.size() ? nodes[index] : nullptr);
  for (const Node& keyword : made.node[2].children)
    if (const Object* argument = made.arguments.find(SIZE_MAX, keyword.text))
      add(*argument, &keyword[0]);
}

void Interpreter::escapeArguments(const Arguments& arguments) {
  for (const Object& argument : arguments.positional) escape(argument);
  for (const auto& [name, argument] : arguments.keywords) escape(argument);
}

void Interpreter::escapeFunction(const Function& function) {
  const Node& node = *function.node;
  if (!escaping_.insert(&node).second) return;
  if (node.is(Syntax::Function)) {
    result_.escaped[&node] = function.module;
    escapeArguments(function.bound);
    escapeCaptured(function);
  } else if (!arithmetic_.onDevice()) {
    // A lambda is no entry, so it runs here, with free parameters.
    const GuardId before = builder_.guard();
    escape(expand(function, freeCall(node)));
    builder_.setGuard(before);
  }
  escaping_.erase(&node);
}

/// On its own, a nested function sees none of the variables around it, and may write them.
void Interpreter::escapeCaptured(const Function& function) {
  if (!function.closure) return;
  const auto scopeOf = [&](const Node& name) {
    const Scope* scope = function.closure;
    while (scope && !scope->names.contains(name.text)) scope = scope->parent;
    return scope;
  };
  walk((*function.node)[1], [&](const Node& node) {
    if (const Scope* scope = node.is(Syntax::Name) ? scopeOf(node) : nullptr)
      escape(Object(scope->names.at(node.text)));
    if (node.is(Syntax::Nonlocal))
      for (const Node& name : node.children)
        if (const Scope* scope = scopeOf(name))
          store({scope, name.text}, makeUnknown(name.text, at(*function.node)));
    return true;
  });
}

/// A method of an unknown object may be any of that name.
void Interpreter::escapeMethods(std::string_view name) {
  const Module& module = *frame().module;
  for (const Node* function : module.functions())
    if (function->text == name && module.outline().classOf(*function))
      result_.escaped[function] = &module;
}

/// `__all__`, or an assignment to a public name, makes a function part of the module's interface.
void Interpreter::escapeExports() {
  const Module& module = unit_.module;
  for (const std::string_view name : module.outline().exported)
    if (const std::optional<Object> value = global(module, name)) escape(*value);
  for (const Node& statement : module.tree().children)
    for (const std::string_view name : python::assignedNames(statement)) {
      const auto found = names().find(name);
      if (found == names().end() || name.starts_with('_')) continue;
      const Object value = found->second;
      if (value.as<Function>() ? !value.as<Function>()->isJit : classIn(value) != nullptr)
        escape(value);
    }
}

}  // namespace widthlint::triton
