// Classes, their instances and methods, and the calls that `torch.autograd.Function` makes.

#include "checks/frontend/triton/Exposures.h"
#include "checks/frontend/triton/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint::triton {
namespace {

/// This also ends a cycle of base classes.
constexpr size_t kMostAncestors = 32;

bool isProperty(const Node& member) {
  return python::hasDecorator(member, "property") ||
         python::hasDecorator(member, "cached_property");
}

/// The statement of a class's body that gives `name` its value.
const Node* bindingIn(const Node& type, std::string_view name) {
  const Node* found = nullptr;
  walk(type[0], [&](const Node& node) {
    const bool assigns = (node.is(Syntax::Assign) && node[0][0].text == name) ||
                         (node.is(Syntax::AnnAssign) && node[0].text == name && node[2].present());
    const bool defines = node.is(Syntax::Function) || node.is(Syntax::Class);
    if ((assigns || (defines && node.text == name)) && !(found && isProperty(*found)))
      found = &node;
    return node.is(Syntax::List) || node.is(Syntax::Block) || node.is(Syntax::If);
  });
  return found;
}

bool hasBase(const Node& type, std::string_view name) {
  return std::ranges::find(type[1].children, name, &Node::text) != type[1].children.end();
}

Object instanceOf(const Class& type, std::string name, OriginId origin) {
  Object instance = makeUnknown(std::move(name), origin, InputKind::Parameter);
  instance.unknown()->instanceOf = std::make_shared<const Class>(type);
  return instance;
}

}  // namespace

/// `type`, and then the bases whose source is known.
std::vector<Class> Interpreter::ancestors(const Class& type) {
  std::vector<Class> all{type};
  for (size_t index = 0; index < all.size() && all.size() < kMostAncestors; ++index)
    for (const Node& base : (*all[index].node)[1].children)
      if (const auto value = resolve(*all[index].module, base); value && value->as<Class>())
        if (value->as<Class>()->node != all[index].node) all.push_back(*value->as<Class>());
  return all;
}

std::optional<Object> Interpreter::classMember(const Class& type, std::string_view name,
                                               bool isInherited) {
  const std::vector<Class> all = ancestors(type);
  for (const Class& owner : std::span(all).subspan(isInherited ? 1 : 0)) {
    const Node* binding = bindingIn(*owner.node, name);
    if (!binding) continue;
    if (!binding->is(Syntax::Function) && !binding->is(Syntax::Class) && !isFixed(type, name))
      return std::nullopt;
    // The first value also ends a cycle.
    const auto [entry, isNew] = classMembers_.try_emplace(binding, None{});
    if (isNew) entry->second = bindGlobal(*owner.module, name, *binding, owner.closure);
    return entry->second;
  }
  return std::nullopt;
}

/// Whether only the construction of a `type` sets the attribute `name`.
bool Interpreter::isFixed(const Class& type, std::string_view name) {
  for (const Class& ancestor : ancestors(type)) {
    const python::Outline& outline = ancestor.module->outline();
    const auto [first, last] = outline.attributeWriters.equal_range(name);
    for (auto entry = first; entry != last; ++entry) {
      const Node* writer = entry->second;
      if (writer && isOneOf(writer->text, {"__init__", "__post_init__"}))
        writer = outline.classOf(*writer);
      if (!writer || !writer->is(Syntax::Class) || hasBase(*writer, type.node->text)) return false;
    }
  }
  return true;
}

/// `member` of a class, as `owner` gives it: an instance or the class itself.
Object Interpreter::bind(const Object& member, const Object& owner, const Node& node) {
  const auto* function = member.as<Function>();
  if (!function || python::hasDecorator(*function->node, "staticmethod") ||
      (function->isJit && function->cute == Cute::No && !arithmetic_.onDevice()))
    return member;
  const bool takesClass = python::hasDecorator(*function->node, "classmethod");
  if (!takesClass && owner.as<Class>()) return member;
  Function method = *function;
  method.bound.positional.insert(method.bound.positional.begin(),
                                 takesClass && classIn(owner) ? share(*classIn(owner)) : owner);
  return isProperty(*method.node) ? expand(method, {node, at(node), {}}) : share(std::move(method));
}

/// An attribute that the code has set, or that the class of `owner` defines.
std::optional<Object> Interpreter::knownAttribute(const Object& owner, std::string_view name,
                                                  const Node& node) {
  const Class* type = classIn(owner);
  const auto inClass = [&]() -> std::optional<Object> {
    const std::optional<Object> member = type ? classMember(*type, name) : std::nullopt;
    return member ? std::optional(bind(*member, owner, node)) : std::nullopt;
  };
  Unknown* object = owner.unknown();
  if (!object) {
    if (!type || name != "apply" || !isAutograd(*type)) return inClass();
    return share(Class{type->module, type->node, type->closure, /*isApply=*/true});
  }
  if (!cells_.contains({object, name})) return inClass();
  return load({object, name}, [&]() -> std::optional<Object> {
    std::optional<Object> first = inClass();
    // Python raises on a path that has not set it.
    if (first || object->isConstructed) return first;
    return member(*object, "." + std::string(name), node);
  });
}

/// `super().name`, in a method.
Object Interpreter::inherited(const Node& node) {
  const Node* method = frame().function;
  const Node* type = method ? frame().module->outline().classOf(*method) : nullptr;
  if (!type || (*method)[0].children.empty()) return unknownAt(node);
  const std::optional<Object> member = classMember({frame().module, type}, node.text, true);
  return member ? bind(*member, lookUp((*method)[0][0]), node) : unknownAt(node);
}

Object Interpreter::construct(const Class& type, const Call& made) {
  if (type.isApply) return applyAutograd(type, made);
  const Object instance = instanceOf(type, spell(made.node), made.origin);
  instance.unknown()->isConstructed = true;
  initialize(instance, made);
  return instance;
}

void Interpreter::initialize(const Object& instance, const Call& made) {
  if (const auto initializer = knownAttribute(instance, "__init__", made.node)) {
    call(*initializer, made);
    return;
  }
  // A data class or a named tuple takes its fields as arguments.
  const std::vector<Class> all = ancestors(*classIn(instance));
  const bool isOpen = made.arguments.keywords.contains(Arguments::kUnknownKeywords) ||
                      !made.arguments.spreads.empty();
  std::vector<std::string_view>& fields = instance.unknown()->fields;
  for (auto type = all.rbegin(); type != all.rend(); ++type)
    for (const Node& field : (*type->node)[0].children) {
      if (!field.is(Syntax::AnnAssign) || !field[0].is(Syntax::Name)) continue;
      const std::string& name = field[0].text;
      const size_t index = std::ranges::find(fields, name) - fields.begin();
      if (index == fields.size()) fields.emplace_back(name);
      if (isOpen)
        store({instance.unknown(), name}, member(*instance.unknown(), "." + name, made.node),
              instance);
      else if (const Object* given = made.arguments.find(index, name))
        store({instance.unknown(), name}, *given, instance);
    }
  if (!arithmetic_.onDevice()) escapeArguments(made.arguments);
  if (const auto check = knownAttribute(instance, "__post_init__", made.node))
    call(*check, {made.node, made.origin, {}});
}

/// Any method may have run since `instance` was constructed.
void Interpreter::forgetChangingAttributes(const Object& instance, const Node& node) {
  Unknown* object = instance.unknown();
  if (!object || !object->instanceOf) return;
  for (auto cell = cells_.lower_bound({object, {}});
       cell != cells_.end() && cell->first.owner == object; ++cell)
    if (const std::string_view name = cell->first.name;
        !name.empty() && !isFixed(*object->instanceOf, name))
      store(cell->first, member(*object, "." + std::string(name), node));
}

bool Interpreter::isAutograd(const Class& type) {
  return std::ranges::any_of(ancestors(type),
                             [](const Class& one) { return hasBase(*one.node, "Function"); });
}

/// Runs `forward`, which fills `context`, and gives its result.
Object Interpreter::runForward(const Class& type, const Object& context, const Call& made) {
  context.unknown()->isConstructed = true;
  const std::optional<Object> forward = classMember(type, "forward");
  if (!forward || !forward->as<Function>()) return callUnknown(made);
  Call withContext = made;
  const std::optional<Object> setUp = classMember(type, "setup_context");
  if (!setUp) {
    withContext.arguments.prepend(context);
    return call(*forward, withContext);
  }
  // Both functions must see the same inputs.
  const Function& function = *forward->as<Function>();
  const Dict given = match(function, made.arguments, made.origin);
  Tuple inputs;
  for (const Node& parameter : (*function.node)[0].children) {
    const auto found = given.find(parameter.text);
    inputs.push_back(found != given.end()
                         ? found->second
                         : makeUnknown(parameter.text, made.origin, kindOfName(parameter.text)));
  }
  const Object output = call(*forward, {made.node, made.origin, {inputs}});
  call(*setUp, {made.node, made.origin, {{context, share(inputs), output}}});
  return output;
}

/// The arguments of `backward`: the context, and for each output a tensor of its shape.
Tuple Interpreter::backwardArguments(const Node& backward, const Object& context,
                                     const Object& output) {
  const Tuple outputs = output.as<Tuple>() ? *output.as<Tuple>() : Tuple{output};
  Tuple arguments{context};
  for (const Object& one : outputs) {
    if (arguments.size() >= backward[0].children.size()) break;
    const Node& parameter = backward[0][arguments.size()];
    if (!parameter.is(Syntax::Parameter)) break;
    arguments.push_back(freeParameter(parameter));
    if (const Unknown* tensor = one.unknown(); tensor && tensor->extents)
      if (Unknown* gradient = arguments.back().unknown()) {
        gradient->isTensor = true;
        gradient->extents = tensor->extents;
      }
  }
  return arguments;
}

Object Interpreter::applyAutograd(const Class& type, const Call& made) {
  const Object context = makeUnknown("ctx", made.origin, InputKind::Parameter);
  const Object output = runForward(type, context, made);
  // A public `backward` is an entry of its own.
  const Object member = classMember(type, "backward").value_or(None{});
  const auto* backward = member.as<Function>();
  if (!backward || exposureOf(*backward->module, *backward->node, false) == Exposure::Public)
    return output;
  const GuardId before = builder_.guard();
  Call later = freeCall(made.node);
  inFrame(*backward->module, backward->node, nullptr, [&]() -> Object {
    later.arguments.positional = backwardArguments(*backward->node, context, output);
    return None{};
  });
  expand(*backward, later);
  builder_.setGuard(before);
  return output;
}

/// The first arguments of a method that is an entry. The object has been through `__init__`, and an
/// autograd context through `forward`. Those are entries too, so their launches are left out.
Tuple Interpreter::receiverOf(const Node& method) {
  const Node* owner = unit_.module.outline().classOf(method);
  if (!owner || method[0].children.empty() || !method[0][0].is(Syntax::Parameter)) return {};
  const Class type{&unit_.module, owner};
  const Node& first = method[0][0];
  const llvm::SaveAndRestore covered(coveredFrom_, frames_.size());
  Tuple arguments;
  if (method.text == "backward" && isAutograd(type)) {
    const Object context = freeParameter(first);
    if (!context.unknown()) return {};
    arguments = backwardArguments(method, context, runForward(type, context, freeCall(first)));
  } else if (python::hasDecorator(method, "classmethod")) {
    arguments = {share(type)};
  } else if (!python::hasDecorator(method, "staticmethod")) {
    arguments = {instanceOf(type, first.text, at(first))};
    if (!isOneOf(method.text, {"__init__", "__new__", "__post_init__"})) {
      arguments[0].unknown()->isConstructed = true;
      initialize(arguments[0], freeCall(first));
      forgetChangingAttributes(arguments[0], first);
      // Any module may set a public attribute. That matters where `__init__` has bounded it.
      doubtAttributes(arguments[0], first,
                      [&](std::string_view name) -> std::optional<std::string> {
                        if (name.starts_with('_') || !isFixed(type, name)) return std::nullopt;
                        return "'" + std::string(name) + "' is set from outside its class";
                      });
    }
  }
  if (builder_.reachable()) return arguments;
  // An abstract class raises there.
  builder_.setGuard(kAlways);
  cells_.clear();
  return {};
}

}  // namespace widthlint::triton
