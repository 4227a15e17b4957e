#include "checks/frontend/triton/Interpreter.h"
#include "checks/model/Traversal.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint::triton {

Object Interpreter::evaluate(const Node& node) {
  switch (node.kind) {
    case Syntax::Absent:
    case Syntax::None: return None{};
    case Syntax::Name: return current(lookUp(node));
    case Syntax::Bool: return arithmetic_.boolean(node.text == "1");
    case Syntax::String: return Text{node.text};
    case Syntax::Integer: {
      const Int value = parseInt(node.text).value_or(0);
      return Integer{builder_.constant(value, kInt64.holds(value) ? kInt64 : kUInt64),
                     kInt64.holds(value)};
    }
    case Syntax::Real: {
      const std::optional<Int> value = node.text.empty() ? std::nullopt : parseInt(node.text);
      return value && !arithmetic_.onDevice()
                 ? Real{arithmetic_.literal(*value).id, arithmetic_.literal(1).id}
                 : Real{};
    }
    default: {
      const llvm::SaveAndRestore nested(nesting_, nesting_ + 1);
      return spendStep() ? current(evaluateCompound(node)) : Real{};
    }
  }
}

Object Interpreter::evaluateCompound(const Node& node) {
  switch (node.kind) {
    case Syntax::Attribute:
      if (node[0].is(Syntax::Call) && node[0][0].text == "super") return inherited(node);
      return onEach(evaluate(node[0]),
                    [&](const Object& object) { return attribute(object, node.text, node); });
    case Syntax::Subscript:
      return onEach(evaluate(node[0]),
                    [&](const Object& object) { return subscript(object, node); });
    case Syntax::Binary: {
      const Object left = evaluate(node[0]);
      return binary(node.text, left, evaluate(node[1]), node);
    }
    case Syntax::Unary: return unary(node);
    case Syntax::Logic: return arithmetic_.onDevice() ? condition(node) : logic(node, 0);
    case Syntax::Compare: return comparison(node);
    case Syntax::Call: return evaluateCall(node);
    case Syntax::Conditional:
      return branch(
          &node, condition(node[0]), at(node[0]), [&] { return evaluate(node[1]); },
          [&] { return evaluate(node[2]); });
    case Syntax::Tuple: {
      Arguments parts = evaluateArguments(node[0], nullptr);
      for (auto spread = parts.spreads.rbegin(); spread != parts.spreads.rend(); ++spread) {
        const auto position = parts.positional.begin() + static_cast<ptrdiff_t>(*spread);
        const std::optional<Tuple> all = elements(*position, SIZE_MAX);
        if (!all) {
          escapeArguments(parts);
          return unknownAt(node);
        }
        parts.positional.insert(parts.positional.erase(position), all->begin(), all->end());
      }
      auto tuple = std::make_shared<const Tuple>(std::move(parts.positional));
      if (!arithmetic_.onDevice() && !frame().module->textOf(node).starts_with('['))
        immutables_.insert(tuple);
      return tuple;
    }
    case Syntax::Dict: return evaluateDict(node);
    case Syntax::Comprehension: return comprehension(node);
    case Syntax::Lambda: return share(Function{frame().module, &node, frame().scope});
    case Syntax::Walrus: assign(node[0], evaluate(node[1]), at(node)); return evaluate(node[0]);
    case Syntax::Yield:
    case Syntax::Other:
      for (const Node& child : node.children) escape(evaluate(child));
      [[fallthrough]];
    default: return unknownAt(node);
  }
}

Object Interpreter::evaluateDict(const Node& node) {
  Dict dict;
  for (size_t index = 0; index < node[0].children.size(); ++index) {
    const Object key = evaluate(node[0][index]);
    const Object value = evaluate(node[1][index]);
    if (const auto* text = key.as<Text>())
      dict[text->value] = value;
    else if (const auto* spread = value.as<Dict>(); spread && !node[0][index].present())
      for (const auto& [name, entry] : *spread) dict[name] = entry;
    else
      escape(value);
  }
  return share(std::move(dict));
}

Object Interpreter::member(Unknown& owner, const std::string& suffix, const Node& node) {
  const auto [entry, isNew] = owner.members.try_emplace(suffix);
  const InputKind byName = kindOfName(suffix);
  if (isNew)
    entry->second = makeUnknown(owner.name + suffix, at(node),
                                byName == InputKind::Parameter ? owner.kind : byName);
  return entry->second;
}

/// What Triton's values and types say about types.
std::optional<Object> Interpreter::typeAttribute(const Object& object, std::string_view name) {
  if (const auto* type = object.as<DataType>()) {
    if (name == "element_ty") return DataType{type->bytes, type->integer};
    if (name == "scalar") return object;
    if (name == "max" && type->integer && kInt64.holds(*type->integer))
      return arithmetic_.literal(type->integer->max());
  }
  if (!arithmetic_.onDevice() || !isOneOf(name, {"dtype", "type"})) return std::nullopt;
  if (const auto* pointer = object.as<Pointer>())
    return DataType{pointer->type.bytes, pointer->type.integer, /*isPointer=*/true};
  const auto* integer = object.as<Integer>();
  if (!integer || integer->isPython) return DataType{};
  pin(object, nullptr);
  // A guess stays a guess: it may have been loaded from a tensor of unknown type, or be a pointer.
  const IntType type = builder_.typeOf(integer->id);
  const bool isGuess = dependsOn(builder_.program().values, integer->id, [&](ValueId id) {
    const Value& value = builder_[id];
    return value.op == Op::Input && value.type == kInt32 && !isCoordinate(value.kind);
  });
  if (type.isWide() || !isGuess) return DataType{std::max(type.bits / 8U, 1U), type};
  return DataType{.isPointer = integer->base != nullptr};
}

Object Interpreter::attribute(const Object& object, std::string_view name, const Node& node) {
  if (const auto* symbol = object.as<Symbol>()) {
    if (isOneOf(symbol->name, {"torch", "triton.language", "triton.language.core", "numpy"}) ||
        symbol->name.starts_with("cutlass"))
      if (const std::optional<DataType> type = dataTypeNamed(name)) return *type;
    if (symbol->name == "cutlass.cute.arch" && name == "WARP_SIZE") return arithmetic_.literal(32);
    return Symbol{symbol->name + "." + std::string(name)};
  }
  if (const auto* package = object.as<Package>()) {
    const std::optional<Object> value = load({unit_.loader.moduleAt(package->location), name},
                                             [&] { return memberOf(*package, name); });
    const std::string_view folder = package->location;
    return value ? *value
                 : Symbol{"." + std::string(folder.substr(folder.rfind('/') + 1)) + "." +
                          std::string(name)};
  }
  if (std::optional<Object> value = cuteAttribute(object, name)) return std::move(*value);
  if (Unknown* tensor = object.unknown();
      tensor && arithmetic_.isCute() && name == "iterator" && tensor->kind != InputKind::Unknown)
    return share(memory_.start(tensor->name));
  if (std::optional<Object> value = knownAttribute(object, name, node)) return std::move(*value);
  if ((object.as<Integer>() || object.as<Pointer>()) && isOneOf(name, {"value", "T"}))
    return reshape(name, {node, at(node), {{object}}});
  if (std::optional<Object> value = typeAttribute(object, name)) return std::move(*value);
  if (const auto* function = object.as<Function>()) {
    if (name == "fn" || (name == "metadata" && function->isCompiled)) return object;
    if (isOneOf(name, {"run", "warmup", "__call__", "__getitem__"})) escape(object);
  }
  if (std::optional<Object> value = resource(name, node)) return std::move(*value);
  if (const auto* unknown = object.as<UnknownRef>()) {
    if (std::optional<Object> value = tensorAttribute(*unknown, name, node))
      return std::move(*value);
    return member(**unknown, "." + std::string(name), node);
  }
  return object.as<Real>() && name == "T" ? object : unknownAt(node);
}

Object Interpreter::subscript(const Object& object, const Node& node) {
  if (const auto* view = object.as<View>()) return elementOf(*view, evaluate(node[1]), node);
  if (const auto* symbol = object.as<Symbol>(); symbol && symbol->name == "cutlass.cute.compile")
    return object;
  // What registers and shared memory hold is not followed.
  if (const Unknown* buffer = object.unknown(); buffer && arithmetic_.isCute() && buffer->isUnread)
    return callUnknown({node, at(node), {{evaluate(node[1])}}});
  if (const auto* tuple = object.as<Integer>();
      tuple && arithmetic_.onDevice() && !node[1].is(Syntax::Tuple) && !node[1].is(Syntax::Slice) &&
      !node[1].is(Syntax::None))
    return elementOfArgument(*tuple, node);
  if (arithmetic_.onDevice() &&
      (object.as<Integer>() || object.as<Pointer>() || object.as<Real>() ||
       (object.unknown() && node[1].is(Syntax::Tuple))))
    return broadcast(object, node[1]);
  if (const auto* function = object.as<Function>()) {
    Function launcher = *function;
    launcher.grid = evaluate(node[1]);
    return share(std::move(launcher));
  }
  if (Unknown* tensor = object.unknown();
      tensor && (tensor->isTensor || node[1].is(Syntax::Tuple) || node[1].is(Syntax::Slice))) {
    if (tensor->isTensor && node[1].is(Syntax::Slice)) return sliceOf(*tensor, node);
    Object view = unknownAt(node);
    view.unknown()->type = tensors_.typeOf(*tensor);
    view.unknown()->valuesBelow = tensor->valuesBelow;
    return view;
  }
  return node[1].is(Syntax::Slice) ? slice(object, node) : item(object, evaluate(node[1]), node);
}

Object Interpreter::slice(const Object& object, const Node& node) {
  const Node& bounds = node[1];
  const std::optional<Int> lower =
      bounds[0].present() ? arithmetic_.constant(evaluate(bounds[0])) : 0;
  const std::optional<Int> upper =
      bounds[1].present() ? arithmetic_.constant(evaluate(bounds[1])) : kMostElements;
  if (!lower || !upper || bounds[2].present()) {
    escape(object);
    return unknownAt(node);
  }
  std::optional<Tuple> all;
  if (const auto* property = object.as<Property>()) {
    const auto count = [](Int index) {
      return index > 0 && index <= 8 ? static_cast<unsigned>(index) : 0;
    };
    all = tensors_.elements(*property, std::max(count(*lower), count(*upper)),
                            std::max(count(-*lower), count(-*upper)));
  } else {
    all = elements(object, SIZE_MAX);
  }
  if (!all) return unknownAt(node);
  const auto position = [&, size = static_cast<Int>(all->size())](Int index) {
    return all->begin() +
           static_cast<ptrdiff_t>(std::clamp<Int>(index < 0 ? size + index : index, 0, size));
  };
  return share(Tuple(position(*lower), std::max(position(*lower), position(*upper))));
}

Object Interpreter::item(const Object& object, const Object& key, const Node& node) {
  const std::optional<Int> index = arithmetic_.constant(key);
  if (const auto* property = object.as<Property>()) {
    if (index) {
      const Object size = tensors_.element(*property, *index, at(node));
      const auto value = property->isArgument ? arithmetic_.integer(size) : std::nullopt;
      return value ? arithmetic_.passed(*value, *property) : size;
    }
    // `x.stride(0 if transposed else 1)`
    if (const auto* axis = key.as<Integer>())
      if (const Value either = builder_[arithmetic_.withoutCopies(axis->id)];
          either.op == Op::Select)
        return merge({either.operands[0]}, item(object, Integer{either.operands[1]}, node),
                     item(object, Integer{either.operands[2]}, node));
    return makeUnknown(
        spell(node), at(node),
        property->kind == Property::Kind::Shape ? InputKind::Dimension : InputKind::Stride);
  }
  if (const auto* tuple = object.as<Tuple>(); tuple && index) {
    const auto size = static_cast<Int>(tuple->size());
    if (*index >= -size && *index < size) return (*tuple)[(*index + size) % size];
  }
  if (const auto* text = key.as<Text>()) {
    if (const auto* dict = object.as<Dict>(); dict && dict->contains(text->value))
      return dict->at(text->value);
    if (std::optional<Object> value = resource(text->value, node)) return std::move(*value);
    if (object.unknown())
      return member(*object.unknown(), "[" + std::string(text->value) + "]", node);
  }
  if (object.unknown() && index)
    return member(*object.unknown(), "[" + toString(*index) + "]", node);
  if (const auto* tuple = object.as<Tuple>()) return anyOf(*tuple, node);
  Tuple values;
  if (const auto* dict = object.as<Dict>(); dict && !key.as<Text>())
    for (const auto& [name, value] : *dict) values.push_back(value);
  return anyOf(values, node);
}

/// The item of a container at a key that is not known. A few functions are each followed, and in a
/// kernel so is any value.
Object Interpreter::anyOf(const Tuple& values, const Node& node) {
  constexpr size_t kMostFunctions = 4;
  const auto isFunction = [](const Object& value) { return value.as<Function>() != nullptr; };
  if (values.empty() || !(arithmetic_.onDevice() || (values.size() <= kMostFunctions &&
                                                     std::ranges::all_of(values, isFunction)))) {
    escape(share(values));
    return unknownAt(node);
  }
  Object any = values.front();
  for (const Object& value : std::span(values).subspan(1))
    any = merge({arithmetic_.flag("choice of " + spell(node), at(node))}, value, any);
  return any;
}

}  // namespace widthlint::triton
