// State that outlives a call: attributes, `nonlocal` and `global` variables, and what is changed in
// place. Each write remembers its guard, so a read selects among the writes and nothing is forked.
//
// Lists, dictionaries and tensors are values. A change in place makes a new value the successor of
// the old one, which every other name for it then finds.

#include <ranges>

#include "checks/frontend/triton/Interpreter.h"

namespace widthlint::triton {
namespace {

/// No attribute has this name, and it sorts before all that do.
constexpr std::string_view kSuccessor;

const void* identityOf(const Object& object) {
  if (object.as<Tuple>()) return object.as<Tuple>();
  if (object.as<Dict>()) return object.as<Dict>();
  return object.unknown();
}

/// An equal object with an identity of its own.
Object duplicate(const Object& object) {
  if (object.as<Tuple>()) return share(*object.as<Tuple>());
  if (object.as<Dict>()) return share(*object.as<Dict>());
  return std::make_shared<Unknown>(*object.unknown());
}

bool mentions(const Node& function, std::string_view name) {
  bool found = false;
  walk(function[1], [&](const Node& node) {
    found |= node.is(Syntax::Name) && node.text == name;
    return !found;
  });
  return found &&
         std::ranges::find(function[0].children, name, &Node::text) == function[0].children.end();
}

}  // namespace

void Interpreter::store(const Slot& slot, Object value, const Object& owner) {
  if (!builder_.reachable()) return;
  Cell& cell = cells_[slot];
  if (cell.writes.empty()) cell.owner = owner;
  cell.writes.emplace_back(builder_.guard(), std::move(value));
  written_.push_back(slot);
}

std::optional<Object> Interpreter::load(const Slot& slot, Initial initial) {
  const auto cell = cells_.find(slot);
  if (cell == cells_.end()) return initial();
  std::vector<std::pair<ValueId, Object>> candidates;
  std::optional<Object> value;
  for (const auto& [guard, written] : std::views::reverse(cell->second.writes)) {
    const ValueId condition = builder_.conditionFor(guard);
    const std::optional<Int> holds = builder_.constantOf(condition);
    if (holds == 1) {
      value = written;
      break;
    }
    if (!holds) candidates.emplace_back(condition, written);
  }
  if (!value) value = initial();
  for (const auto& [condition, written] : std::views::reverse(candidates))
    value = value ? merge({condition}, current(written), current(*value)) : written;
  // The next read must find the same object, or it would miss a change to this one.
  if (!candidates.empty()) cell->second.writes.emplace_back(builder_.guard(), *value);
  return value;
}

Object Interpreter::current(const Object& object) {
  if (cells_.empty()) return object;
  if (const auto* choice = object.as<Choice>()) {
    const Object ifTrue = current(choice->ifTrue);
    const Object ifFalse = current(choice->ifFalse);
    return identical(ifTrue, choice->ifTrue) && identical(ifFalse, choice->ifFalse)
               ? object
               : share(Choice{choice->condition, ifTrue, ifFalse, choice->depth});
  }
  const Slot slot{identityOf(object), kSuccessor};
  if (!cells_.contains(slot)) return object;
  const Object latest = current(*load(slot, [&] { return duplicate(object); }));
  auto& writes = cells_[slot].writes;
  if (builder_.reachable() && !identical(latest, writes.back().second))
    writes.emplace_back(builder_.guard(), latest);
  return latest;
}

void Interpreter::change(const Object& object, Object successor) {
  // Other functions see a global container as unknown, so they cannot follow what it holds.
  if (!frame().function) escape(successor);
  store({identityOf(object), kSuccessor}, std::move(successor), object);
}

void Interpreter::forget(const Object& object, const Node& node) {
  escape(object);
  change(object, unknownAt(node));
}

std::optional<Object> Interpreter::unlessChanged(const Object& item, const std::string& what,
                                                 const Node& node) {
  const Unknown* unknown = item.unknown();
  const bool isInteger = item.as<Integer>() || (unknown && unknown->integer != kNoValue);
  const std::optional<Integer> old = isInteger ? arithmetic_.integer(item) : std::nullopt;
  // A negative constant is an axis, and no size.
  if (!old || builder_.typeOf(old->id).isBool() || builder_.constantOf(old->id).value_or(0) < 0)
    return std::nullopt;
  const ValueId changes = builder_.exception(what);
  return arithmetic_.select({changes}, *arithmetic_.integer(unknownAt(node)), *old, kNoOrigin);
}

void Interpreter::doubtAttributes(
    const Object& instance, const Node& node,
    llvm::function_ref<std::optional<std::string>(std::string_view)> exceptionFor) {
  const Unknown* object = instance.unknown();
  for (auto cell = cells_.lower_bound({object, kSuccessor});
       cell != cells_.end() && cell->first.owner == object; ++cell) {
    const std::optional<std::string> what = exceptionFor(cell->first.name);
    const std::optional<Object> old =
        what ? load(cell->first, [] { return std::optional<Object>(); }) : std::nullopt;
    if (const std::optional<Object> value = old ? unlessChanged(*old, *what, node) : std::nullopt)
      store(cell->first, *value);
  }
}

/// A callee without source may change the integers in the lists, dictionaries and objects that it
/// is given. Few do, so that is an exception.
void Interpreter::doubtContents(const Call& made) {
  if (arithmetic_.onDevice() || !made.node.is(Syntax::Call)) return;
  const std::string what = "'" + spell(made.node[0]) + "' changes its argument";
  const auto doubtEach = [&](auto&& items) {
    bool hasInteger = false;
    for (Object& item : items)
      if (const std::optional<Object> value = unlessChanged(item, what, made.node)) {
        item = *value;
        hasInteger = true;
      }
    return hasInteger;
  };
  const auto doubt = [&](const Object& given) {
    const Object argument = current(given);
    if (const auto* list = std::get_if<Shared<Tuple>>(&argument);
        list && !immutables_.contains(*list)) {
      if (Tuple items = **list; doubtEach(items)) change(argument, share(std::move(items)));
    } else if (const auto* dict = argument.as<Dict>()) {
      if (Dict items = *dict; doubtEach(std::views::values(items)))
        change(argument, share(std::move(items)));
    } else if (argument.unknown() && argument.unknown()->instanceOf) {
      doubtAttributes(argument, made.node, [&](std::string_view) { return std::optional(what); });
    }
  };
  std::ranges::for_each(made.arguments.positional, doubt);
  std::ranges::for_each(std::views::values(made.arguments.keywords), doubt);
}

/// A dictionary that a loop changes at `keys`, as any iteration may find it.
Object Interpreter::withItemsUnknown(const Dict& before, Dict after,
                                     const std::set<std::string_view>& keys, OriginId origin) {
  for (auto& [key, value] : after) {
    if (!keys.contains(key)) continue;
    // Unless its name says more, it is data, as the result of `item()` is.
    const InputKind kind =
        kindOfName(key) == InputKind::Parameter ? InputKind::Table : kindOfName(key);
    escape(std::exchange(value, makeUnknown(std::string(key), origin, kind)));
    // The first iteration finds the old number, which may be all that shows how large it is.
    if (const auto old = before.find(key); old != before.end() && old->second.as<Integer>())
      value = merge({arithmetic_.flag("changed " + std::string(key), origin)},
                    *arithmetic_.integer(value), old->second);
  }
  return share(std::move(after));
}

/// Makes all that was written since the log had `since` entries unknown. False if there is nothing.
bool Interpreter::forgetWrites(size_t since, OriginId origin) {
  const std::set<Slot> slots(written_.begin() + static_cast<ptrdiff_t>(since), written_.end());
  // A dictionary keeps its other items, such as the arguments that all its launches share.
  std::map<Slot, Dict> dictionaries;
  std::set<std::string_view> keys;
  for (const Slot& slot : slots) {
    const Object owner = cells_[slot].owner;
    const Object latest = slot.name == kSuccessor && owner.as<Dict>() ? current(owner) : None{};
    if (!latest.as<Dict>()) continue;
    dictionaries[slot] = *latest.as<Dict>();
    for (const auto& [key, value] : *latest.as<Dict>())
      if (!owner.as<Dict>()->contains(key) || !identical(value, owner.as<Dict>()->at(key)))
        keys.insert(key);
  }
  for (const Slot& slot : slots) {
    if (const auto latest = dictionaries.find(slot); latest != dictionaries.end()) {
      store(slot, withItemsUnknown(*cells_[slot].owner.as<Dict>(), latest->second, keys, origin));
      continue;
    }
    const Object last = cells_[slot].writes.back().second;
    escape(last);
    store(slot,
          makeUnknown(slot.name == kSuccessor ? "changed value" : std::string(slot.name), origin));
  }
  return !slots.empty();
}

/// Where the variable `name` of the current function lives, if others may write it too.
std::optional<Interpreter::Slot> Interpreter::sharedVariable(std::string_view name) {
  if (const auto declared = frame().declared.find(name); declared != frame().declared.end())
    return Slot{declared->second, name};
  const Slot own{frame().scope, name};
  return cells_.contains(own) ? std::optional(own) : std::nullopt;
}

void Interpreter::declare(const Node& statement) {
  for (const Node& name : statement.children) {
    const Scope* scope = statement.is(Syntax::Nonlocal) ? frame().scope->parent : nullptr;
    while (scope && !scope->names.contains(name.text)) scope = scope->parent;
    if (scope) frame().declared[name.text] = scope;
    if (statement.is(Syntax::Global)) frame().declared[name.text] = frame().module;
  }
}

void Interpreter::assignAttribute(const Object& owner, std::string_view name, const Object& value,
                                  const Node& node) {
  const Unknown* object = owner.unknown();
  if (object && name == "data") return forget(owner, node);
  // A kernel that the class picks, and that only its methods can reach, is followed in those.
  const bool isKept = object && object->instanceOf && value.as<Function>() && frame().function &&
                      mentions(*frame().function, value.as<Function>()->node->text) &&
                      !frame().module->outline().sharedAttributes.contains(name) &&
                      isFixed(*object->instanceOf, name);
  if (!isKept) escape(value);
  const bool constructs =
      frame().function && isOneOf(frame().function->text, {"__init__", "__post_init__"});
  overridesFixedState_ |= owner.as<Package>() || (object && object->instanceOf && !constructs &&
                                                  isFixed(*object->instanceOf, name));
  if (object) store({object, name}, value, owner);
  if (const auto* package = owner.as<Package>())
    if (const Module* module = unit_.loader.moduleAt(package->location))
      store({module, name}, value);
}

void Interpreter::assignItem(const Object& owner, const Object& value, const Node& target) {
  const Object key = evaluate(target[1]);
  if (const auto* view = owner.as<View>()) {
    elementOf(*view, key, target, Direction::Write);
    return;
  }
  const auto* tuple = owner.as<Tuple>();
  const auto size = static_cast<Int>(tuple ? tuple->size() : 0);
  const Int index = arithmetic_.constant(key).value_or(size);
  if (const auto* dict = owner.as<Dict>(); dict && key.as<Text>()) {
    Dict changed = *dict;
    changed[key.as<Text>()->value] = value;
    change(owner, share(std::move(changed)));
  } else if (index >= -size && index < size) {
    Tuple changed = *tuple;
    changed[(index + size) % size] = value;
    change(owner, share(std::move(changed)));
  } else {
    escape(value);
    // The elements of a tensor say nothing of its shape.
    const Unknown* unknown = owner.unknown();
    const bool hasItems = unknown && !unknown->isTensor &&
                          std::ranges::any_of(unknown->members, [](const auto& member) {
                            return member.first.starts_with('[');
                          });
    if (tuple || owner.as<Dict>() || hasItems) forget(owner, target[0]);
  }
}

}  // namespace widthlint::triton
