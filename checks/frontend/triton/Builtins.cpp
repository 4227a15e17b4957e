// Python's built-in functions, `math`, and Triton's host interface.

#include "checks/frontend/triton/Interpreter.h"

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
    if (!column) return unknownAt(made.node);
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
  if (name == "float" || name == "print") return Real{};
  if (positional.empty() || !made.arguments.spreads.empty()) return unknownAt(made.node);
  const Object& first = positional.front();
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
  }
  if (name == "tuple" && first.as<Property>()) return first;
  std::optional<Tuple> all = elements(first, SIZE_MAX);
  if (!all) return name == "dict" ? first : unknownAt(made.node);
  if (name == "reversed") std::ranges::reverse(*all);
  if (isOneOf(name, {"list", "tuple", "reversed"})) return share(std::move(*all));
  if (name == "all" || name == "any") {
    all->emplace_back(arithmetic_.boolean(name == "all"));
    for (Object& element : *all) element = arithmetic_.truth(element, made.origin);
  }
  static const std::map<std::string_view, Op> kFolds = {{"min", Op::Min}, {"max", Op::Max},
                                                        {"sum", Op::Add}, {"prod", Op::Mul},
                                                        {"all", Op::And}, {"any", Op::Or}};
  return kFolds.contains(name) ? fold(kFolds.at(name), *all, made)
         : name == "dict"      ? first
                               : unknownAt(made.node);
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
    return function == "constexpr" && made.arguments.find(0) ? *made.arguments.find(0)
                                                             : callTriton(function, made);
  }
  if (library == "triton") return callTriton(function, made);
  if (library == "builtins" || library == "math" || name == "numpy.prod")
    return callBuiltin(function, made);
  if (library == "torch") return callTorch(name.substr(name.find('.') + 1), made);
  if (const Object* first = made.arguments.find(0);
      name == "functools.partial" && first && first->as<Function>()) {
    Function partial = *first->as<Function>();
    partial.bound.positional.insert(partial.bound.positional.end(),
                                    made.arguments.positional.begin() + 1,
                                    made.arguments.positional.end());
    for (const auto& [key, value] : made.arguments.keywords) partial.bound.keywords[key] = value;
    return share(std::move(partial));
  }
  if (arithmetic_.onDevice())
    result_.gaps.insert("the source of '" + std::string(name) + "' was not found");
  return callUnknown(made);
}

/// Methods of lists, dictionaries and shapes.
Object Interpreter::callOnContainer(const Object& object, const Call& made) {
  const std::string& name = made.node[0].text;
  const Object* first = made.arguments.find(0);
  const auto replace = [&](Object changed) -> Object {
    if (const Node& owner = made.node[0][0]; owner.is(Syntax::Name))
      names()[owner.text] = std::move(changed);
    return None{};
  };
  if (const auto* property = object.as<Property>(); property && name == "numel")
    return tensors_.count(*property->tensor, made.origin);
  if (const auto* tuple = object.as<Tuple>()) {
    if (name == "numel") return fold(Op::Mul, *tuple, made);
    if (name == "append" && first)
      return replace(binary("Add", object, share(Tuple{*first}), made.node));
    if (name == "extend" && first) return replace(binary("Add", object, *first, made.node));
    if (isOneOf(name, {"insert", "pop", "remove", "reverse", "sort"}))
      replace(unknownAt(made.node[0][0]));
  }
  if (const auto* dict = object.as<Dict>()) {
    if (name == "copy") return object;
    if (name == "get" && first) return item(object, *first, made.node);
    if (name == "update") {
      if (first && !first->as<Dict>()) return replace(unknownAt(made.node[0][0]));
      Dict changed = first ? *first->as<Dict>() : made.arguments.keywords;
      changed.insert(dict->begin(), dict->end());
      return replace(share(std::move(changed)));
    }
  }
  return unknownAt(made.node);
}

}  // namespace widthlint::triton
