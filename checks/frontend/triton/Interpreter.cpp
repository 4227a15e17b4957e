#include "checks/frontend/triton/Interpreter.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"

namespace widthlint::triton {
namespace {

/// These bound the time and the stack for one entry. Past either, the rest is a gap.
constexpr unsigned kMostSteps = 400'000;
constexpr unsigned kMostNesting = 300;
/// Names appear in messages, so a long expression is not spelled out.
constexpr size_t kLongestName = 48;

/// The model calls a launch's coordinates what CUDA calls them: "blockIdx.y".
void useTritonNames(Program& program) {
  for (Value& value : program.values) {
    const bool isIndex = value.kind == InputKind::BlockIndex;
    if (value.op == Op::Input && (isIndex || value.kind == InputKind::GridSize))
      value.name = (isIndex ? "program_id(" : "num_programs(") +
                   std::to_string(value.name.back() - 'x') + ")";
  }
}

OriginId originOfTopLevel(Unit& unit) {
  const std::vector<Node>& statements = unit.module.tree().children;
  const auto first = std::ranges::find_if_not(statements, [](const Node& statement) {
    return statement.is(Syntax::Function) || statement.is(Syntax::Class);
  });
  return first == statements.end() ? kNoOrigin : unit.origins.intern(unit.module, *first, nullptr);
}

}  // namespace

Interpreter::Interpreter(Unit& unit, Inferences& inferences, const Node* entry)
    : unit_(unit),
      inferences_(inferences),
      builder_(entry ? unit.origins.intern(unit.module, *entry, entry) : originOfTopLevel(unit)) {
  frames_.push_back({&unit.module, entry, &scopes_.emplace_back()});
}

OriginId Interpreter::at(const Node& node) {
  return unit_.origins.intern(*frame().module, node, frame().function);
}

/// A short name for the value of `node`.
std::string Interpreter::spell(const Node& node) {
  const std::string_view text = frame().module->textOf(node);
  if (text.size() <= kLongestName && text.find('\n') == std::string_view::npos)
    return std::string(text);
  if (node.is(Syntax::Call)) return spell(node[0]) + "(...)";
  if (node.is(Syntax::Attribute)) return node.text;
  return llvm::StringRef(text).split('\n').first.take_front(kLongestName).rtrim().str() + "...";
}

Object Interpreter::unknownAt(const Node& node) { return makeUnknown(spell(node), at(node)); }

bool Interpreter::spendStep() {
  if (++steps_ <= kMostSteps && nesting_ <= kMostNesting) return true;
  const Node* entry = frames_.front().function;
  addGap(
      GapKind::Budget, builder_.program().entry,
      (entry ? "'" + entry->text + "'" : "the top level") + " is too large to follow to its end");
  return false;
}

void Interpreter::addGap(GapKind kind, OriginId origin, std::string reason) {
  if (builder_.reachable() && gaps_.emplace(origin, kind).second)
    builder_.addGap(kind, origin, std::move(reason));
}

/// A call that gives no parameter a value, not even its default.
Call Interpreter::freeCall(const Node& node) {
  return {node, at(node), {.keywords = {{Arguments::kUnknownKeywords, None{}}}}};
}

Object Interpreter::inFrame(const Module& module, const Node* function, const Scope* closure,
                            Action action) {
  frames_.push_back({&module, function, &scopes_.emplace_back(Scope{.parent = closure})});
  Object result = action();
  frames_.pop_back();
  return result;
}

Object Interpreter::freeParameter(const Node& parameter) {
  Object value = makeUnknown(parameter.text, at(parameter), kindOfName(parameter.text));
  const std::string_view annotation = frame().module->textOf(parameter[0]);
  const auto mentions = [&](std::string_view word) {
    return annotation.find(word) != std::string_view::npos;
  };
  if (annotation == "float") return Real{};
  // A default of 0 or 1 mostly turns something off.
  if (const std::optional<Int> given =
          parameter.children.size() > 1 && parameter[1].is(Syntax::Integer)
              ? parseInt(parameter[1].text)
              : std::nullopt;
      given > 1 && given <= kInt32.max())
    value.unknown()->usual = static_cast<uint32_t>(*given);
  value.unknown()->isTensor = mentions("Tensor") && !mentions("int") && !mentions("[");
  if (mentions("LongTensor")) value.unknown()->type = *dataTypeNamed("int64");
  return value;
}

std::optional<Object> Interpreter::referent(const Module& module, const Node& name) {
  steps_ = 0;
  return resolve(module, name);
}

bool Interpreter::isJit(const Module& module, const Node& definition) {
  const auto isJitName = [&](const Node& node) {
    const Object callee = referent(module, node.is(Syntax::Call) ? node[0] : node).value_or(None{});
    const auto* symbol = callee.as<Symbol>();
    return symbol && (symbol->name == "triton.jit" || cuteRoleOf(symbol->name) != Cute::No);
  };
  if (std::ranges::any_of(definition[2].children, isJitName) || callsLanguage(module, definition))
    return true;
  // `kernel = triton.jit(function)`
  return std::ranges::any_of(module.tree().children, [&](const Node& statement) {
    if (!statement.is(Syntax::Assign) || !statement[1].is(Syntax::Call)) return false;
    const Node& wrapped = statement[1][1];
    return wrapped.children.size() == 1 && wrapped[0].text == definition.text &&
           isJitName(statement[1][0]);
  });
}

void Interpreter::lowerHost(const Node& entry) {
  result_.expanded[&entry] = &unit_.module;
  const Tuple given = receiverOf(entry);
  for (const auto [index, parameter] : llvm::enumerate(entry[0].children)) {
    // A free parameter hides the function that is its default.
    if (parameter[1].present()) escape(evaluate(parameter[1]));
    if (index >= given.size()) builder_.edit().parameters.push_back(parameter.text);
    names()[parameter.text] = index < given.size() ? given[index] : freeParameter(parameter);
  }
  // A wrapper must not take the lack of `*args` for an empty list.
  Arguments arguments;
  for (const Node& parameter : entry[0].children)
    if (parameter.is(Syntax::Parameter)) arguments.positional.push_back(names()[parameter.text]);
  if (arguments.positional.size() == entry[0].children.size())
    assumeDecoratorChecks({&unit_.module, &entry}, {entry, at(entry), arguments});
  execute(entry[1]);
  for (const auto& [guard, result] : std::exchange(frame().returns, {})) {
    builder_.setGuard(guard);
    escape(result);
  }
}

Lowered Interpreter::lower(const Node* entry) && {
  if (!entry) {
    execute(unit_.module.tree());
    builder_.setGuard(kAlways);
    escapeExports();
  } else if (isJit(unit_.module, *entry)) {
    for (const Node& parameter : (*entry)[0].children)
      builder_.edit().parameters.push_back(parameter.text);
    const Object kernel = define(*entry);
    if (const auto* function = kernel.as<Function>(); function && function->cute != Cute::No)
      lowerCute(*function);
    else if (function)
      launch(*function, {*entry, at(*entry), {}});
  } else {
    lowerHost(*entry);
  }
  // An entry that was not followed to its end vouches for nothing.
  if (gaps_.contains({builder_.program().entry, GapKind::Budget}))
    result_.escaped.insert(result_.expanded.begin(), result_.expanded.end());
  tensors_.learnFromAccesses();
  result_.program = std::move(builder_).finish();
  result_.program.hasInferredWidths = true;
  if (result_.program.source != SourceKind::Cute) useTritonNames(result_.program);
  Memory::markIndexTables(result_.program);
  return std::move(result_);
}

}  // namespace widthlint::triton
