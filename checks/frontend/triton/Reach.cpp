// Most Python never comes near a GPU. A search over the names that functions mention, also through
// imports, picks those that are worth lowering.

#include "checks/frontend/triton/Reach.h"

#include "checks/frontend/triton/Exposures.h"
#include "checks/frontend/triton/Vocabulary.h"

namespace widthlint::triton {
namespace {

/// `kernel[grid](...)` or `kernel.run(..., grid=grid)`.
bool looksLikeLaunch(const Node& node) {
  const auto isGrid = [](const Node& keyword) { return keyword.text == "grid"; };
  return node.is(Syntax::Call) &&
         (node[0].is(Syntax::Subscript) ||
          (node[0].text == "run" && std::ranges::any_of(node[2].children, isGrid)));
}

bool isDotted(const Node& node) {
  return node.is(Syntax::Name) || (node.is(Syntax::Attribute) && isDotted(node[0]));
}

}  // namespace

void Reach::addObject(const Object& object, Mentions& mentions) {
  if (const auto* symbol = object.as<Symbol>()) {
    mentions.isDevice |= isExtension(symbol->name) || symbol->name == "torch.ops" ||
                         symbol->name == "importlib.import_module" ||
                         isListed(Words::ExtensionLoaders, symbol->name);
  } else if (const auto* function = object.as<Function>()) {
    mentions.isDevice |= function->isJit;
    mentions.definitions[function->node] = function->module;
    for (const Object& argument : function->bound.positional) addObject(argument, mentions);
  } else if (const Class* type = classIn(object)) {
    mentions.definitions[type->node] = type->module;
  } else if (const auto* partial = object.as<Partial>()) {
    addObject(partial->callee, mentions);
  } else if (const auto* tuple = object.as<Tuple>()) {
    for (const Object& element : *tuple) addObject(element, mentions);
  } else if (const auto* dict = object.as<Dict>()) {
    for (const auto& [key, value] : *dict) addObject(value, mentions);
  } else if (const auto* choice = object.as<Choice>()) {
    addObject(choice->ifTrue, mentions);
    addObject(choice->ifFalse, mentions);
  }
}

void Reach::addName(const Module& module, const Node& name, Mentions& mentions) {
  if (const std::optional<Object> value = interpreter_.referent(module, name))
    return addObject(*value, mentions);
  // A method of some object, or a function that is defined in another.
  for (const Node* function : module.functions())
    if (function->text == name.text && module.outline().parentOf(*function)) {
      mentions.isDevice |= interpreter_.isJit(module, *function);
      mentions.definitions[function] = &module;
    }
}

/// In a method, what is called on an object may be inherited, or something that was stored there.
void Reach::addCallee(const Module& module, const Node& code, const Node& callee,
                      Mentions& mentions) {
  const Node* owner = module.outline().classOf(code);
  if (!owner || !callee.is(Syntax::Attribute)) return;
  const Node* first = &callee;
  while ((*first)[0].is(Syntax::Attribute)) first = first->children.data();
  const Node& object = (*first)[0];
  if (!isOneOf((object.is(Syntax::Call) ? object[0] : object).text, {"self", "cls", "super"}))
    return;
  const bool isSuper = object.is(Syntax::Call);
  const Class type{&module, owner};
  std::optional<Object> member = interpreter_.classMember(type, first->text, isSuper);
  if (!member && !isSuper) member = interpreter_.classMember(type, "__init__");
  if (member) addObject(*member, mentions);
  const auto [begin, end] = module.outline().attributeWriters.equal_range(first->text);
  for (auto writer = begin; writer != end; ++writer)
    if (writer->second) mentions.definitions[writer->second] = &module;
}

const Reach::Mentions& Reach::mentionsIn(const Module& module, const Node& code) {
  const auto [entry, isNew] = mentions_.try_emplace(&code);
  Mentions& mentions = entry->second;
  if (!isNew) return mentions;
  const bool isTopLevel = &code == &module.tree();
  const auto visit = [&](const Node& node) {
    if (mentions.isDevice) return false;
    const bool isDefinition = node.is(Syntax::Function) || node.is(Syntax::Class);
    if (isDefinition && isTopLevel) return false;
    if (isDefinition && &node != &code) {
      mentions.definitions[&node] = &module;
      mentions.isDevice = node.is(Syntax::Function) && interpreter_.isJit(module, node);
      return false;
    }
    mentions.isDevice = looksLikeLaunch(node);
    if (node.is(Syntax::Call)) addCallee(module, code, node[0], mentions);
    if (node.is(Syntax::Name) || node.is(Syntax::Attribute)) addName(module, node, mentions);
    return !isDotted(node);
  };
  walk(code, visit);
  if (isTopLevel)
    for (const std::string_view name : module.outline().exported) {
      const Object value = interpreter_.global(module, name).value_or(None{});
      if (const auto* function = value.as<Function>();
          function && function->node->is(Syntax::Function) &&
          exposureOf(*function->module, *function->node, function->isJit) != Exposure::Public)
        addObject(value, mentions);
    }
  return mentions;
}

bool Reach::leadsToDevice(const Module& module, const Node& code) {
  std::set<const Node*> seen{&code};
  for (std::deque pending{std::pair(&code, &module)}; !pending.empty(); pending.pop_front()) {
    const Mentions& mentions = mentionsIn(*pending.front().second, *pending.front().first);
    if (mentions.isDevice) return true;
    for (const auto& definition : mentions.definitions)
      if (seen.insert(definition.first).second) pending.emplace_back(definition);
  }
  return false;
}

}  // namespace widthlint::triton
