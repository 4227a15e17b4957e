// A launch expands its kernel once for each specialization that can change a width.

#include "checks/frontend/triton/Interpreter.h"
#include "checks/model/Traversal.h"

namespace widthlint::triton {
namespace {

/// Each autotune configuration costs an expansion of the kernel.
constexpr size_t kMostConfigurations = 4;
/// One warp. A tile of 1 would make nearly any grid pass its limit.
constexpr Int kLeastUnknownTile = 32;

/// Adds every configuration that `values` may hold. False if some cannot be read.
bool collectConfigurations(const Object& values, Tuple& all) {
  if (const auto* choice = values.as<Choice>())
    return collectConfigurations(choice->ifTrue, all) &&
           collectConfigurations(choice->ifFalse, all);
  if (const auto* list = values.as<Tuple>())
    return std::ranges::all_of(*list,
                               [&](const Object& one) { return collectConfigurations(one, all); });
  all.push_back(values);
  return values.as<Dict>() != nullptr;
}

}  // namespace

/// The autotuner's configurations that together hold the largest value of each constant, which
/// give the largest offsets. `smallest` receives the least values, which give the largest grid.
std::vector<Dict> Interpreter::configurations(const Function& kernel, Dict& smallest) {
  const auto tuner = std::ranges::find(kernel.tuners, false, &Tuner::isHeuristic);
  Tuple all;
  if (tuner == kernel.tuners.end() || !collectConfigurations(tuner->values, all) || all.empty())
    return {Dict{}};
  std::map<std::string_view, Int> largest;
  smallest = *all.front().as<Dict>();
  for (const Object& configuration : all)
    for (const auto& [name, value] : *configuration.as<Dict>()) {
      const std::optional<Int> known = arithmetic_.constant(value);
      if (!known) continue;
      largest[name] = std::max(largest[name], *known);
      if (known < arithmetic_.constant(smallest[name])) smallest[name] = value;
    }
  std::vector<Dict> chosen;
  do {
    const auto reaches = [&](const Dict& configuration, const auto& entry) {
      const auto found = configuration.find(entry.first);
      return found != configuration.end() && arithmetic_.constant(found->second) == entry.second;
    };
    const Dict& best = *std::ranges::max_element(all, {}, [&](const Object& one) {
                          return std::ranges::count_if(largest, [&](const auto& entry) {
                            return reaches(*one.as<Dict>(), entry);
                          });
                        })->as<Dict>();
    std::erase_if(largest, [&](const auto& entry) { return reaches(best, entry); });
    chosen.push_back(best);
  } while (!largest.empty() && chosen.size() < kMostConfigurations);
  if (!largest.empty())
    addGap(GapKind::Budget, unit_.origins.intern(*kernel.module, *kernel.node, kernel.node),
           "no configuration of '" + kernel.node->text + "' with the largest " +
               std::string(largest.begin()->first) + " was analyzed");
  if (all.size() == 1) smallest.clear();
  return chosen;
}

/// Completes `arguments`: by heuristics, by defaults, and with free values for other constexprs.
Dict Interpreter::withHeuristics(const Function& kernel, Dict arguments, const Call& made) {
  const bool usesDefaults =
      kernel.grid && !arguments.contains(Arguments::kUnknownKeywords) && kernel.tuners.empty();
  inFrame(*kernel.module, kernel.node, kernel.closure, [&]() -> Object {
    for (const Node& parameter : (*kernel.node)[0].children) {
      if (arguments.contains(parameter.text)) continue;
      if (parameter[1].present() && usesDefaults) {
        arguments[parameter.text] = evaluate(parameter[1]);
      } else {
        const InputKind byName = kindOfName(parameter.text);
        const bool isTunable = isConstexpr(parameter[0]) && byName == InputKind::Parameter;
        arguments[parameter.text] =
            makeUnknown(parameter.text, at(parameter), isTunable ? InputKind::Tunable : byName);
      }
    }
    return None{};
  });
  for (const Tuner& tuner : kernel.tuners)
    if (const auto* rules = tuner.values.as<Dict>(); rules && tuner.isHeuristic)
      for (const auto& [name, rule] : *rules)
        if (rule.as<Function>())
          arguments[name] = call(rule, {made.node, made.origin, {{share(arguments)}}});
  return arguments;
}

/// An autotuner whose configurations cannot be read is not taken to try tiles of one element, nor
/// is a caller to pass one where the default is larger.
void Interpreter::assumeUsualTiles(ValueId gridSize) {
  std::map<ValueId, Int> tiles;
  Traversal(builder_.program().values).visit(gridSize, [&](ValueId id) {
    if (builder_[id].op != Op::Div) return;
    const ValueId divisor = arithmetic_.withoutCopies(builder_[id].operands[1]);
    const Value& tile = builder_[divisor];
    if (tile.op != Op::Input) return;
    const Node* declared = unit_.origins[tile.origin].node;
    if (declared && declared->is(Syntax::Parameter) && (*declared)[1].is(Syntax::Integer))
      tiles[divisor] = std::min(kLeastUnknownTile, parseInt((*declared)[1].text).value_or(0));
    else if (tile.kind == InputKind::Tunable || tile.kind == InputKind::Unknown)
      tiles[divisor] = kLeastUnknownTile;
  });
  for (const auto& [tile, least] : tiles)
    builder_.assume(
        builder_.either(
            builder_.binary(Op::LessEqual, arithmetic_.literal(least).id, tile),
            builder_.exception("'" + builder_[tile].name + "' is below " + toString(least))),
        kNoOrigin);
}

Launch Interpreter::describeLaunch(const Function& kernel, const Dict& arguments,
                                   const Call& made) {
  const OriginId definition = unit_.origins.intern(*kernel.module, *kernel.node, kernel.node);
  const ValueId one = builder_.constant(1, kUInt32);
  Launch launch{.kernel = kernel.node->text,
                .origin = kernel.grid ? at(made.node[0]) : definition,
                .visible = kernel.grid.has_value(),
                .block = {one, one, one}};
  if (!kernel.grid) return launch;
  const Object grid = onEach(*kernel.grid, [&](const Object& given) {
    const Object sizes =
        given.as<Function>() ? call(given, {made.node, made.origin, {{share(arguments)}}}) : given;
    return onEach(sizes, [&](const Object& sequence) {
      std::optional<Tuple> axes = elements(sequence, launch.grid.size());
      if (!axes) return sequence;
      axes->resize(launch.grid.size(), arithmetic_.literal(1));
      return share(std::move(*axes));
    });
  });
  const auto* axes = grid.as<Tuple>();
  for (size_t axis = 0; axes && axis < launch.grid.size(); ++axis) {
    const std::optional<Integer> size = whole((*axes)[axis]);
    if (!size) continue;
    // A limit says how much memory it takes, however much that is.
    if (!unit_.keepsEntriesWhole) tensors_.boundCountsIn(size->id);
    assumeUsualTiles(size->id);
    // Python raises for a size that the launcher's integer cannot hold; it never truncates one.
    launch.grid[axis] = arithmetic_.fit(*size, kUInt32);
  }
  return launch;
}

void Interpreter::expandKernel(const Function& kernel, Launch launch, const Dict& arguments,
                               bool countsAreWide) {
  const GuardId outside = builder_.guard();
  const size_t requirements = arithmetic_.requirementCount();
  const bool isVisible = launch.visible;
  const OriginId call = isVisible ? launch.origin : kNoOrigin;
  kernel_ = {builder_.enterKernel(std::move(launch))};
  inFrame(*kernel.module, kernel.node, kernel.closure, [&]() -> Object {
    ValueId anyCountIsWide = builder_.truth(!countsAreWide);
    for (const Node& parameter : (*kernel.node)[0].children) {
      const Object& argument = arguments.at(parameter.text);
      if (countsAreWide && isLargeCount(*kernel.node, parameter, argument))
        anyCountIsWide = builder_.either(
            anyCountIsWide, builder_.binary(Op::Less, arithmetic_.literal(kInt32.max()).id,
                                            arithmetic_.integer(argument)->id));
      const Object value =
          parameter.is(Syntax::KeywordsParameter)
              ? share(arguments)
              : kernelParameter(parameter, settle(argument), countsAreWide, isVisible);
      // Strides, and what may be a float, would only crowd the witness.
      const bool isSize =
          kindOfName(parameter.text) != InputKind::Stride && (!isVisible || argument.as<Integer>());
      if (const auto* integer = value.as<Integer>(); integer && !integer->isPython && isSize)
        builder_.addKernelArgument(parameter.text, integer->id);
      names()[parameter.text] = value;
    }
    builder_.assume(anyCountIsWide, kNoOrigin);
    frame().call = call;
    arithmetic_.setOnDevice(true);
    execute((*kernel.node)[1]);
    arithmetic_.setOnDevice(false);
    return None{};
  });
  builder_.leaveKernel();
  builder_.setGuard(outside);
  arithmetic_.forgetRequirements(requirements);
}

void Interpreter::specialize(const Function& kernel, const Launch& launch, const Dict& arguments) {
  bool hasCounts = false;
  inFrame(*kernel.module, kernel.node, kernel.closure, [&]() -> Object {
    hasCounts = std::ranges::any_of((*kernel.node)[0].children, [&](const Node& parameter) {
      return isLargeCount(*kernel.node, parameter, arguments.at(parameter.text));
    });
    return None{};
  });
  for (const bool countsAreWide : {false, true}) {
    if (countsAreWide && !hasCounts) break;
    decisions_ = {};
    do {
      decisions_.used = 0;
      expandKernel(kernel, launch, arguments, countsAreWide);
    } while (decisions_.advance() && !inferences_.changed);
  }
}

void Interpreter::launch(const Function& kernel, const Call& made) {
  if (!builder_.reachable() || arithmetic_.onDevice() || isCovered() || isDryRun_ ||
      !kernel.node->is(Syntax::Function))
    return;
  const GuardId outside = builder_.guard();
  const size_t requirements = arithmetic_.requirementCount();
  const auto restore = [&] {
    builder_.setGuard(outside);
    arithmetic_.forgetRequirements(requirements);
  };
  tensors_.learnFromPath();
  const Dict given = match(kernel, made.arguments, made.origin);
  const auto complete = [&](Dict configuration) {
    configuration.insert(given.begin(), given.end());
    return withHeuristics(kernel, std::move(configuration), made);
  };
  Dict smallest;
  for (const Dict& configuration : configurations(kernel, smallest)) {
    const Dict arguments = complete(configuration);
    const Launch described = describeLaunch(kernel, arguments, made);
    result_.expanded[kernel.node] = kernel.module;
    specialize(kernel, described, arguments);
    restore();
  }
  if (smallest.empty() || !kernel.grid) return;
  builder_.enterKernel(describeLaunch(kernel, complete(smallest), made));
  builder_.leaveKernel();
  restore();
}

}  // namespace widthlint::triton
