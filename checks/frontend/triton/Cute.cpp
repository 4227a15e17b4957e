// The CuTe DSL. A `@cute.jit` function runs on the host or in a kernel with the same typing:
// Python's integers stay exact until they meet an `Int32` or an `Int64`, and all else has its
// declared type.

#include "checks/frontend/triton/Exposures.h"
#include "checks/frontend/triton/Interpreter.h"
#include "checks/model/Traversal.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/SaveAndRestore.h"

namespace widthlint::triton {
namespace {

/// A block has at most 1,024 threads.
constexpr Int kWarpSize = 32;
constexpr Int kMostWarps = 32;

bool launchesKernel(const Node& function) {
  bool found = false;
  walk(function[1], [&](const Node& node) {
    found |= node.is(Syntax::Call) && node[0].is(Syntax::Attribute) && node[0].text == "launch";
    return !found;
  });
  return found;
}

/// The type in `Optional[T]` and `T | None`.
const Node* withoutNone(const Node& annotation) {
  if (annotation.is(Syntax::Subscript) && annotation[0].text == "Optional")
    return withoutNone(annotation[1]);
  if (annotation.is(Syntax::Binary) && annotation[1].is(Syntax::None))
    return withoutNone(annotation[0]);
  return &annotation;
}

}  // namespace

Cute cuteRoleOf(std::string_view decorator) {
  if (decorator == "cutlass.cute.kernel") return Cute::Kernel;
  return decorator == "cutlass.cute.jit" ? Cute::Jit : Cute::No;
}

/// What a function sees of an argument that crosses from Python. Without one, it is free.
Object Interpreter::cuteParameter(const Node& annotation, const Node& declared,
                                  const Object* argument) {
  const Node& type = *withoutNone(annotation);
  const llvm::StringRef written = frame().module->textOf(type);
  const OriginId origin = at(declared);
  Object given =
      argument ? *argument : makeUnknown(declared.text, origin, kindOfName(declared.text));
  if (written.contains("Constexpr")) {
    if (!argument && given.unknown()->kind == InputKind::Parameter)
      given.unknown()->kind = InputKind::Tunable;
    return given;
  }
  return onEach(given, [&](const Object& one) -> Object {
    const UnknownRef* unknown = one.as<UnknownRef>();
    if (unknown && (written.ends_with("Tensor") || (*unknown)->isTensor))
      return share(viewOf(*unknown, declared.text, View::Strides::Wide));
    if (unknown && written.ends_with("Pointer")) return share(memory_.start(declared.text));
    const Object resolved = evaluate(type);
    // A caller that only passes its own argument on knows no more of it.
    const bool isFree = unknown && !(*unknown)->instanceOf && (*unknown)->members.empty();
    if (const auto* record = resolved.as<Class>(); record && isFree)
      return freeRecord(*record, one);
    const auto* number = resolved.as<DataType>();
    if (number && !number->integer) return Real{};
    if (!number && written != "int" && !one.as<Integer>()) {
      if (unknown && written.empty() && !builder_.inKernel()) runTimeArguments_.push_back(one);
      return one;
    }
    const std::optional<Integer> value = arithmetic_.integer(one);
    if (!value || (!value->isPython && !number)) return one;
    if (value->isPython && !(argument && frames_[frames_.size() - 2].isTraced))
      runTimeArguments_.emplace_back(*value);
    const IntType own =
        number ? *number->integer : builder_.typeOf(arithmetic_.toTensor(*value).id);
    return Integer{builder_.copy(arithmetic_.fit(*value, own), declared.text, origin), false};
  });
}

/// An argument of a class whose fields declare their types.
Object Interpreter::freeRecord(const Class& type, const Object& record) {
  constexpr size_t kDeepestRecord = 8;
  record.unknown()->instanceOf = std::make_shared<const Class>(type);
  if (frames_.size() > kDeepestRecord) return record;
  return inFrame(*type.module, frame().function, type.closure, [&] {
    for (const Node& field : (*type.node)[0].children)
      if (field.is(Syntax::AnnAssign) && field[0].is(Syntax::Name))
        store({record.unknown(), field[0].text}, cuteParameter(field[1], field[0], nullptr),
              record);
    return record;
  });
}

/// Runs a function that Python calls, or with `launch`, a kernel.
void Interpreter::enterCute(const Function& function, const Dict& arguments,
                            std::optional<Launch> launch) {
  const GuardId outside = builder_.guard();
  const size_t requirements = arithmetic_.requirementCount();
  const bool wasTraced = arithmetic_.onDevice();
  const llvm::SaveAndRestore outerLoops(loops_, {});
  const llvm::SaveAndRestore jumps(jumps_);
  result_.expanded[function.node] = function.module;
  const OriginId call = launch && launch->visible ? launch->origin : kNoOrigin;
  if (launch) kernel_ = {builder_.enterKernel(std::move(*launch))};
  arithmetic_.setCute(true);
  inFrame(*function.module, function.node, function.closure, [&]() -> Object {
    for (const Node& parameter : (*function.node)[0].children) {
      const auto given = arguments.find(parameter.text);
      const Object value = cuteParameter(parameter[0], parameter,
                                         given == arguments.end() ? nullptr : &given->second);
      if (const auto* integer = value.as<Integer>(); integer && !integer->isPython && launch)
        builder_.addKernelArgument(parameter.text, integer->id);
      names()[parameter.text] = value;
    }
    frame().call = call;
    frame().isTraced = true;
    execute((*function.node)[1]);
    return None{};
  });
  arithmetic_.setCute(wasTraced);
  if (launch) builder_.leaveKernel();
  builder_.setGuard(outside);
  arithmetic_.forgetRequirements(requirements);
}

/// Traces the function once for each compile-time choice that changes a width.
void Interpreter::traceCute(const Function& function, const Dict& arguments) {
  if (!builder_.reachable() || isCovered()) return;
  std::optional<Launch> launch;
  if (function.cute == Cute::Kernel || !launchesKernel(*function.node))
    launch = {.kernel = function.node->text,
              .origin = unit_.origins.intern(*function.module, *function.node, function.node)};
  builder_.edit().source = SourceKind::Cute;
  tensors_.learnFromPath();
  const size_t firstSink = builder_.program().sinks.size();
  decisions_ = {};
  do {
    decisions_.used = 0;
    enterCute(function, arguments, launch);
  } while (decisions_.advance() && !inferences_.changed);
  markStatic(firstSink);
}

/// A Python integer that a trace reads is compiled into the kernel, as a template's constant is.
void Interpreter::markStatic(size_t firstSink) {
  const Program& program = builder_.program();
  Traversal passed(program.values);
  for (const Object& argument : runTimeArguments_) {
    const Unknown* untyped = argument.unknown();
    const ValueId id = untyped ? untyped->integer : argument.as<Integer>()->id;
    if (id != kNoValue) passed.visit(id, [](ValueId) {});
  }
  Traversal read(program.values);
  const auto mark = [&](ValueId id) {
    if (const Value& value = program[id]; value.op == Op::Input && value.type == kInt64 &&
                                          value.kind == InputKind::Parameter && !passed.saw(id))
      builder_.edit(id).kind = InputKind::Tunable;
  };
  for (const Sink& sink : llvm::drop_begin(program.sinks, firstSink)) {
    read.visit(sink.value, mark);
    for (GuardId id = sink.guard; id != kAlways; id = program.guards[id].parent)
      read.visit(program.guards[id].condition, mark);
  }
}

void Interpreter::lowerCute(const Function& function) {
  Dict arguments;
  if (const Tuple self = receiverOf(*function.node); !self.empty())
    arguments[(*function.node)[0][0].text] = self.front();
  traceCute(function, arguments);
}

Object Interpreter::callCuteFunction(const Function& function, const Call& made) {
  if (function.cute == Cute::Kernel) {
    Function awaitingLaunch = function;
    awaitingLaunch.bound = {.keywords = match(function, made.arguments, made.origin)};
    awaitingLaunch.isCompiled = true;
    return share(std::move(awaitingLaunch));
  }
  if (arithmetic_.isCute()) return expand(function, made);
  traceCute(function, match(function, made.arguments, made.origin));
  return unknownAt(made.node);
}

void Interpreter::launchCute(const Function& kernel, const Call& made) {
  if (!builder_.reachable() || !arithmetic_.isCute()) return escapeFunction(kernel);
  Launch launch{.kernel = kernel.node->text, .origin = made.origin, .visible = true};
  for (const auto& [name, axes] : {std::pair("grid", &launch.grid), {"block", &launch.block}}) {
    const Object* given = made.arguments.find(SIZE_MAX, name);
    std::optional<Tuple> sizes = given ? elements(*given, axes->size()) : std::nullopt;
    if (!sizes) continue;
    sizes->resize(axes->size(), arithmetic_.literal(1));
    for (const auto [axis, size] : llvm::zip(*axes, *sizes))
      if (const auto* known = size.as<Integer>())
        axis = known->isPython ? arithmetic_.fit(*known, kUInt32) : known->id;
  }
  // Its caller has chosen it as a grid, and it is no size of the problem.
  if (const ValueId blocks = launch.grid[0]; blocks != kNoValue)
    if (Value& given = builder_.edit(builder_.program().skipConversions(blocks));
        given.op == Op::Input && llvm::StringRef(given.name).contains_insensitive("grid"))
      given.kind = InputKind::GridSize;
  // A launch in a helper ends the kernel that the helper was taken for.
  builder_.leaveKernel();
  enterCute(kernel, kernel.bound.keywords, std::move(launch));
}

/// `cute.compile` traces with examples, of which it keeps only the static parts.
Object Interpreter::compileCute(const Call& made) {
  Object callee = *made.arguments.find(0);
  if (classIn(callee)) callee = knownAttribute(callee, "__call__", made.node).value_or(callee);
  const auto* function = callee.as<Function>();
  if (!function || function->cute != Cute::Jit) return callUnknown(made);
  Arguments given = made.arguments;
  given.positional.erase(given.positional.begin());
  for (size_t& index : given.spreads) --index;
  Dict arguments = match(*function, std::move(given), made.origin);
  for (const Node& parameter : (*function->node)[0].children) {
    const auto found = arguments.find(parameter.text);
    if (found == arguments.end() || classIn(found->second) ||
        llvm::StringRef(function->module->textOf(parameter[0])).contains("Constexpr"))
      continue;
    if (const auto* view = found->second.as<View>(); view && view->isExample)
      found->second = share(viewOf(*makeUnknown(parameter.text, made.origin).as<UnknownRef>(),
                                   parameter.text, view->strides));
    else if (!view && !found->second.as<None>() && !found->second.as<Pointer>())
      arguments.erase(found);
  }
  traceCute(*function, arguments);
  return unknownAt(made.node);
}

Object Interpreter::castTo(const DataType& type, const Object& value, const Call& made) {
  if (value.as<Pointer>()) return value;
  if (!type.integer) return Real{};
  if (type.integer->isBool()) return Integer{arithmetic_.truth(value, made.origin).id, false};
  // A loaded element of unknown type may be as wide as its cast.
  const std::optional<Integer> source = arithmetic_.integer(value);
  if (!source || (type.integer->bits < 32 && isLoadedData(builder_.program(), source->id))) {
    escape(value);
    return Integer{builder_.input(InputKind::Unknown, spell(made.node), *type.integer, made.origin),
                   false};
  }
  // Outside a trace it stays the Python integer that the next call converts.
  if (!arithmetic_.isCute()) return *source;
  if (source->isPython) {
    const ValueId fitted = arithmetic_.fit(*source, *type.integer);
    return Integer{fitted, false};
  }
  ValueId result = builder_.convert(source->id, *type.integer, made.origin);
  if (type.integer->isNarrow() && made.node.is(Syntax::Call)) {
    const bool isMethod = made.node[0].text == "to" && !made.node[1].children.empty();
    unit_.origins.setRole(made.origin, Role::Cast, isMethod ? &made.node[1][0] : &made.node[0]);
    result_.guessedInputs.erase(builder_[arithmetic_.withoutCopies(source->id)].name);
    if (result == source->id) result = builder_.copy(result, builder_[result].name, made.origin);
  }
  return Integer{result, false};
}

std::optional<Object> Interpreter::cutePosition(std::string_view name, const Call& made) {
  if (!builder_.inKernel()) return std::nullopt;
  if (isOneOf(name, {"lane_idx", "warp_idx"})) {
    const auto [entry, isNew] = kernel_.elements.try_emplace({kNoValue, name == "lane_idx"});
    if (isNew)
      entry->second =
          builder_.input(InputKind::ThreadIndex, std::string(name) + "()", kInt32, made.origin, 0,
                         (name == "lane_idx" ? kWarpSize : kMostWarps) - 1);
    return Integer{entry->second, false};
  }
  const Builder::Coordinates& all = kernel_.coordinates;
  const auto* axes = name == "thread_idx"  ? &all.threadIndex
                     : name == "block_idx" ? &all.blockIndex
                     : name == "block_dim" ? &all.blockSize
                     : name == "grid_dim"  ? &all.gridSize
                                           : nullptr;
  if (!axes) return std::nullopt;
  result_.readsProgramId = true;
  Tuple values;
  for (const ValueId value : *axes)
    values.emplace_back(Integer{builder_.convert(value, kInt32), false});
  return share(std::move(values));
}

/// An operand in a 64-bit register is taken for an address.
Object Interpreter::cuteAssembly(const Call& made) {
  const Object* operands = made.arguments.find(1, "operands_");
  if (operands && operands->as<Tuple>())
    for (const Object& operand : *operands->as<Tuple>())
      if (const auto* address = operand.as<Integer>();
          address && !address->isPython && builder_.typeOf(address->id).isWide())
        access(operand, nullptr, made);
  return callUnknown(made);
}

Object Interpreter::callCute(std::string_view dotted, const Call& made) {
  const std::string_view name = dotted.substr(dotted.rfind('.') + 1);
  const Object* first = made.arguments.find(0);
  const Object* second = made.arguments.find(1);
  if (std::optional<Object> position = cutePosition(name, made)) return std::move(*position);
  if (std::optional<Object> result = callOnLayouts(name, made)) return std::move(*result);
  if (!first) return callUnknown(made);
  if (const Cute role = cuteRoleOf(dotted); role != Cute::No && first->as<Function>()) {
    Function function = *first->as<Function>();
    function.isJit = true;
    function.cute = role;
    return share(std::move(function));
  }
  if (name == "compile" && !arithmetic_.onDevice()) return compileCute(made);
  if (isOneOf(name, {"const_expr", "assume", "make_warp_uniform", "dsl_user_op", "shuffle_sync",
                     "shuffle_sync_up", "shuffle_sync_down", "shuffle_sync_bfly"}))
    return *first;
  if (isOneOf(name, {"range", "range_dynamic", "range_constexpr"}))
    return makeRange(made, name == "range_constexpr");
  if (isOneOf(name, {"min", "max"})) return callBuiltin(name, made);
  if (name == "inline_asm") return cuteAssembly(made);
  // What these say of a layout is known when the kernel is compiled.
  if (isOneOf(name, {"from_tensor", "rank", "cosize", "size_in_bytes"}))
    return makeUnknown(spell(made.node), made.origin, InputKind::Tunable);
  if (name == "printf" || llvm::StringRef(dotted).contains(".math.")) return Real{};
  if (name == "ptrtoint" && second) return *second;
  const std::optional<Integer> a = second ? arithmetic_.integer(*first) : std::nullopt;
  const std::optional<Integer> b = a ? arithmetic_.integer(*second) : std::nullopt;
  if (b && isOneOf(name, {"ceil_div", "round_up"})) {
    const Integer quotient = arithmetic_.divideUp(*a, *b, made.origin);
    return name == "ceil_div" ? quotient : arithmetic_.binary(Op::Mul, quotient, *b, made.origin);
  }
  if (const Object* third = made.arguments.find(2); third && name == "select_")
    return merge({arithmetic_.truth(*first, made.origin).id, false}, *second, *third);
  return callUnknown(made);
}

std::optional<Object> Interpreter::callCuteMethod(const Object& object, const Call& made) {
  const std::string& name = made.node[0].text;
  if (const auto* kernel = object.as<Function>(); kernel && kernel->cute == Cute::Kernel) {
    if (name != "launch") return object;
    launchCute(*kernel, made);
    return None{};
  }
  if (const auto* view = object.as<View>()) return callOnView(*view, name, made);
  if (!arithmetic_.isCute() || object.as<Tuple>() || object.as<Dict>()) return std::nullopt;
  if (isOneOf(name, {"ir_value", "align"})) return object;
  if (const auto* pointer = object.as<Pointer>(); pointer && name == "toint") {
    Pointer bytes = *pointer;
    bytes.type = DataType{1};
    return share(std::move(bytes));
  }
  if (const Object* type = made.arguments.find(0); type && type->as<DataType>() && name == "to")
    return castTo(*type->as<DataType>(), object, made);
  escape(object);
  return callUnknown(made);
}

}  // namespace widthlint::triton
