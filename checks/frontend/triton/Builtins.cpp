// Python's built-in functions, `math`, and Triton's host interface.

#include "checks/frontend/triton/Interpreter.h"
#include "checks/frontend/triton/Vocabulary.h"

namespace widthlint::triton {
namespace {

struct Resource {
  Int least, most;
};

/// What a compiled kernel or a device reports under `name`.
std::optional<Resource> resourceNamed(std::string_view name) {
  if (name == "shared") return Resource{0, 256 << 10};
  if (name == "n_spills") return Resource{0, 4096};
  if (name == "n_regs") return Resource{1, 255};
  if (isOneOf(name, {"multiprocessor_count", "multi_processor_count", "gpu_eu_count"}))
    return Resource{1, 1024};
  if (isOneOf(name, {"max_shared_mem", "shared_memory_per_multiprocessor"}))
    return Resource{16 << 10, 256 << 10};
  if (isOneOf(name, {"max_num_regs", "regs_per_multiprocessor"}))
    return Resource{64 << 10, 256 << 10};
  if (isOneOf(name, {"max_threads_per_sm", "max_threads_per_multi_processor"}))
    return Resource{1024, 4096};
  if (isOneOf(name, {"warpSize", "warp_size"})) return Resource{32, 64};
  return std::nullopt;
}

}  // namespace

std::optional<Object> Interpreter::resource(std::string_view name, const Node& node) {
  const std::optional<Resource> known = resourceNamed(name);
  if (!known || (name == "shared" && !(node.is(Syntax::Attribute) && node[0].text == "metadata")))
    return std::nullopt;
  const auto [entry, isNew] = resources_.try_emplace(spell(node));
  if (isNew)
    entry->second = Integer{builder_.input(InputKind::Resource, entry->first, kInt64, at(node),
                                           known->least, known->most)};
  return entry->second;
}

Object Interpreter::fold(Op op, const Tuple& values, const Call& made) {
  std::optional<Integer> result;
  for (const Object& element : values) {
    if (element.as<Real>()) return Real{};
    const std::optional<Integer> value = arithmetic_.integer(element);
    if (!value) return unknownAt(made.node);
    result = result ? arithmetic_.binary(op, *result, *value, made.origin) : *value;
  }
  return result.value_or(arithmetic_.literal(op == Op::Mul ? 1 : 0));
}

Object Interpreter::rounded(const Call& made, bool up) {
  const Object& argument = made.arguments.positional.front();
  if (const std::optional<Integer> value = whole(argument)) return *value;
  const auto* real = argument.as<Real>();
  if (!real || real->numerator == kNoValue) return unknownAt(made.node);
  return up ? arithmetic_.divideUp({real->numerator}, {real->denominator}, made.origin)
            : arithmetic_.binary(Op::Div, {real->numerator}, {real->denominator}, made.origin);
}

Object Interpreter::makeRange(const Call& made, bool isUnrolled) {
  const auto part = [&](size_t index, std::string_view name, Int fallback) {
    const Object* given = made.arguments.find(index, name);
    if (!given || given->as<None>()) return arithmetic_.literal(fallback);
    const std::optional<Integer> value = arithmetic_.integer(*given);
    return value ? *value : *arithmetic_.integer(unknownAt(made.node));
  };
  if (!made.arguments.find(1, "arg2"))
    return Range{arithmetic_.literal(0), part(0, "arg1", 0), part(2, "step", 1), isUnrolled};
  return Range{part(0, "arg1", 0), part(1, "arg2", 0), part(2, "step", 1), isUnrolled};
}

Object Interpreter::zip(const Call& made, bool withIndex) {
  std::vector<Tuple> rows;
  for (const Object& argument : made.arguments.positional) {
    const std::optional<Tuple> column = elements(argument, SIZE_MAX);
    if (const Unknown* pieces = argument.unknown();
        withIndex && pieces && pieces->members.contains(kAnyItem)) {
      Object pairs = unknownAt(made.node);
      pairs.unknown()->members.emplace(
          kAnyItem, share(Tuple{unknownAt(made.node), anyElement(argument, made.node)}));
      return pairs;
    }
    if (!column) return callUnknown(made);
    rows.resize(&argument == made.arguments.find(0) ? column->size()
                                                    : std::min(rows.size(), column->size()));
    for (size_t index = 0; index < rows.size(); ++index) {
      if (withIndex) rows[index].emplace_back(arithmetic_.literal(index));
      rows[index].push_back((*column)[index]);
    }
  }
  Tuple zipped(rows.size());
  std::ranges::transform(rows, zipped.begin(), share<Tuple>);
  return share(std::move(zipped));
}

Object Interpreter::callBuiltin(std::string_view name, const Call& made) {
  const Tuple& positional = made.arguments.positional;
  if (name == "dict" && positional.empty()) return share(made.arguments.keywords);
  if (name == "globals")
    for (const Node* function : frame().module->functions())
      result_.escaped[function] = frame().module;
  if (name == "float" || name == "print") return Real{};
  if (positional.empty() || !made.arguments.spreads.empty()) return unknownAt(made.node);
  const Object& first = positional.front();
  if (std::optional<Object> value = callReflection(name, made)) return std::move(*value);
  if (name == "abs" && arithmetic_.onDevice()) return callLanguage(name, made);
  if (name == "dict" && first.as<Dict>()) {
    Dict copy = made.arguments.keywords;
    copy.insert(first.as<Dict>()->begin(), first.as<Dict>()->end());
    return share(std::move(copy));
  }
  if (name == "range") return makeRange(made, false);
  if (name == "int" || name == "floor" || name == "ceil") return rounded(made, name == "ceil");
  if (name == "bool") return arithmetic_.truth(first, made.origin);
  if (name == "zip" || (name == "enumerate" && positional.size() == 1))
    return zip(made, name == "enumerate");
  if (name == "divmod" && positional.size() == 2)
    return share(Tuple{binary("FloorDiv", first, positional[1], made.node),
                       binary("Mod", first, positional[1], made.node)});
  if ((name == "min" || name == "max") && positional.size() > 1)
    return fold(name == "min" ? Op::Min : Op::Max, positional, made);
  if (name == "len") {
    if (const auto* property = first.as<Property>())
      return tensors_.rank(*property->tensor, made.origin);
    if (const auto* tuple = first.as<Tuple>()) return arithmetic_.literal(tuple->size());
    if (const auto* tensor = first.as<UnknownRef>())
      return tensors_.element({Property::Kind::Shape, *tensor}, 0, made.origin);
    if (first.as<Choice>())
      return onEach(first, [&](const Object& one) {
        return one.as<None>() ? one
                              : callBuiltin(name, {made.node, made.origin, {.positional = {one}}});
      });
  }
  if (name == "tuple" && first.as<Property>()) return first;
  std::optional<Tuple> all = elements(first, SIZE_MAX);
  if (!all) return unknownAt(made.node);
  if (name == "reversed") std::ranges::reverse(*all);
  if (isOneOf(name, {"list", "tuple", "reversed"})) return share(std::move(*all));
  if (name == "all" || name == "any") {
    all->emplace_back(arithmetic_.boolean(name == "all"));
    for (Object& element : *all) element = arithmetic_.truth(element, made.origin);
  }
  static const std::map<std::string_view, Op> kFolds = {{"min", Op::Min}, {"max", Op::Max},
                                                        {"sum", Op::Add}, {"prod", Op::Mul},
                                                        {"all", Op::And}, {"any", Op::Or}};
  return kFolds.contains(name) ? fold(kFolds.at(name), *all, made) : unknownAt(made.node);
}

std::optional<Object> Interpreter::callReflection(std::string_view name, const Call& made) {
  const Tuple& given = made.arguments.positional;
  if (!isOneOf(name, {"getattr", "setattr"}) || given.size() < 2) return std::nullopt;
  const auto* key = given[1].as<Text>();
  return onEach(given[0], [&](const Object& owner) -> Object {
    if (key && name == "getattr") return attribute(owner, key->value, made.node);
    if (key && given.size() == 3) {
      assignAttribute(owner, key->value, given[2], made.node);
      return None{};
    }
    if (name == "setattr" && owner.unknown()) forget(owner, made.node);
    // Any function of a module may be meant.
    if (const auto* package = owner.as<Package>())
      if (const Module* module = unit_.loader.moduleAt(package->location))
        for (const Node* function : module->functions()) result_.escaped[function] = module;
    return callUnknown(made);
  });
}

Object Interpreter::partial(const Call& made) {
  const Object& callee = made.arguments.positional.front();
  if (callee.as<Symbol>() && callee.as<Symbol>()->name == "triton.jit") return callee;
  if (!made.arguments.spreads.empty()) return callUnknown(made);
  Arguments bound = made.arguments;
  bound.positional.erase(bound.positional.begin());
  if (!callee.as<Function>()) return share(Partial{callee, std::move(bound)});
  Function function = *callee.as<Function>();
  for (const Object& argument : bound.positional) function.bound.positional.push_back(argument);
  for (const auto& [key, value] : bound.keywords) function.bound.keywords[key] = value;
  return share(std::move(function));
}

Object Interpreter::callTriton(std::string_view name, const Call& made) {
  const Arguments& arguments = made.arguments;
  if (name == "autotune" || name == "heuristics") {
    const Object* values = arguments.find(0, name == "autotune" ? "configs" : "values");
    return share(Tuner{name == "heuristics", values ? *values : None{}});
  }
  const Object* first = arguments.find(0, "kwargs");
  if (name == "jit") {
    if (!first || !first->as<Function>()) return Symbol{"triton.jit"};
    Function kernel = *first->as<Function>();
    kernel.isJit = true;
    return share(std::move(kernel));
  }
  if (!first) return callUnknown(made);
  if (name == "Config") return *first;
  if (name != "cdiv" && name != "next_power_of_2") return callUnknown(made);
  const std::optional<Integer> value = whole(*first);
  if (value && name == "next_power_of_2") return arithmetic_.nextPowerOfTwo(*value, made.origin);
  const std::optional<Integer> divisor =
      arguments.find(1) ? whole(*arguments.find(1)) : std::nullopt;
  return value && divisor ? arithmetic_.divideUp(*value, *divisor, made.origin)
                          : unknownAt(made.node);
}

Object Interpreter::callLibrary(std::string_view name, const Call& made) {
  const std::string_view library = name.substr(0, name.find('.'));
  const std::string_view function = name.substr(name.rfind('.') + 1);
  if (name.starts_with("triton.language.")) {
    if (arithmetic_.onDevice()) return callLanguage(function, made);
    if (const Object* element = made.arguments.find(0); element && function == "pointer_type")
      return callLanguage(function, made);
    return function == "constexpr" && made.arguments.find(0) ? *made.arguments.find(0)
                                                             : callTriton(function, made);
  }
  if (library == "cutlass") return callCute(name, made);
  if (library == "triton") return callTriton(function, made);
  if (library == "builtins" || library == "math" || name == "numpy.prod")
    return callBuiltin(function, made);
  const Object* first = made.arguments.find(0);
  if (isExtension(name) && !arithmetic_.onDevice()) {
    Object result = callExtension(name, made);
    doubtContents(made);
    return result;
  }
  if (isListed(Words::ExtensionLoaders, name)) return loadExtension(made);
  if (name == "functools.partial" && first) return partial(made);
  if (isListed(Words::TransparentWrappers, function) && first && first->as<Function>())
    return *first;
  if (name == "importlib.import_module" && first && first->as<Text>()) {
    const std::string_view dotted = first->as<Text>()->value;
    const auto location = unit_.loader.locate(*frame().module, dotted);
    return location ? Object(Package{*location}) : Symbol{std::string(dotted)};
  }
  if (library == "torch") {
    escapeArguments(made.arguments);
    // PyTorch resizes an output that has no elements.
    if (const Object* out = made.arguments.find(SIZE_MAX, "out");
        out && out->unknown() && out->unknown()->extents)
      if (const auto& sizes = out->unknown()->extents->sizes;
          std::ranges::any_of(sizes, [&](ValueId size) { return builder_.constantOf(size) == 0; }))
        forget(*out, made.node);
    return callTorch(name.substr(name.find('.') + 1), made);
  }
  // Its result is a gap only where it is used, but with a pointer it can access memory by itself.
  const auto mayBePointer = [](const Object& argument) {
    return argument.as<Pointer>() || argument.as<Choice>() || argument.as<Tuple>() ||
           (argument.as<Integer>() && argument.as<Integer>()->base);
  };
  if (arithmetic_.onDevice() &&
      (std::ranges::any_of(made.arguments.positional, mayBePointer) ||
       std::ranges::any_of(made.arguments.keywords, mayBePointer, &Dict::value_type::second)))
    addGap(GapKind::Unresolved, made.origin,
           "the source of '" + std::string(name) + "' was not found");
  return callUnknown(made);
}

Object Interpreter::changeContainer(const Object& object, const Call& made) {
  const std::string& name = made.node[0].text;
  const Object* first = made.arguments.find(0);
  const auto* dict = object.as<Dict>();
  if (object.as<Tuple>() && first && isOneOf(name, {"append", "extend"})) {
    change(object,
           binary("Add", object, name == "append" ? share(Tuple{*first}) : *first, made.node));
  } else if (dict && name == "update" && (!first || first->as<Dict>())) {
    Dict changed = made.arguments.keywords;
    if (first) changed.insert(first->as<Dict>()->begin(), first->as<Dict>()->end());
    changed.insert(dict->begin(), dict->end());
    change(object, share(std::move(changed)));
  } else if (dict && name == "pop" && first && first->as<Text>()) {
    Dict changed = *dict;
    const auto removed = changed.extract(first->as<Text>()->value);
    change(object, share(std::move(changed)));
    if (removed) return removed.mapped();
  } else {
    forget(object, made.node[0][0]);
    return callUnknown(made);
  }
  return unknownAt(made.node);
}

/// Methods of lists, dictionaries and shapes.
Object Interpreter::callOnContainer(const Object& object, const Call& made) {
  const std::string& name = made.node[0].text;
  const Object* first = made.arguments.find(0);
  if (const auto* property = object.as<Property>(); property && name == "numel")
    return tensors_.count(*property->tensor, made.origin);
  const auto* tuple = object.as<Tuple>();
  const auto* dict = object.as<Dict>();
  if ((tuple || dict) && python::changesContainer(name)) return changeContainer(object, made);
  if (tuple && name == "numel") return fold(Op::Mul, *tuple, made);
  if (tuple && name == "copy") return share(*tuple);
  if (dict && name == "copy") return share(*dict);
  if (dict && name == "get" && first) {
    if (const Object* fallback = made.arguments.find(1)) escape(*fallback);
    return item(object, *first, made.node);
  }
  escape(object);
  return callUnknown(made);
}

}  // namespace widthlint::triton
