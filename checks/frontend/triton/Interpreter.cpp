#include "checks/frontend/triton/Interpreter.h"

namespace widthlint::triton {
namespace {

constexpr unsigned kMostSteps = 400'000;
constexpr unsigned kMostNesting = 300;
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

}  // namespace

Interpreter::Interpreter(Unit& unit, Lessons& lessons, const Node* entry)
    : unit_(unit),
      lessons_(lessons),
      builder_(entry ? unit.origins.intern(unit.module, *entry, entry) : kNoOrigin) {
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
  return "value at line " + std::to_string(node.begin.line);
}

Object Interpreter::unknownAt(const Node& node) { return makeUnknown(spell(node), at(node)); }

bool Interpreter::spendStep() {
  if (++steps_ <= kMostSteps && nesting_ <= kMostNesting) return true;
  const Node* entry = frames_.front().function;
  result_.gaps.insert((entry ? "'" + entry->text + "'" : "the top level") +
                      " is too large to follow to its end");
  return false;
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
  value.unknown()->isTensor = mentions("Tensor") && !mentions("int") && !mentions("[");
  if (mentions("LongTensor")) value.unknown()->type = *dataTypeNamed("int64");
  return value;
}

bool Interpreter::isJit(const Node& definition) {
  const auto isJitName = [&](const Node& node) {
    const Object callee = evaluate(node.is(Syntax::Call) ? node[0] : node);
    return callee.as<Symbol>() && callee.as<Symbol>()->name == "triton.jit";
  };
  if (std::ranges::any_of(definition[2].children, isJitName)) return true;
  // `kernel = triton.jit(function)`
  return std::ranges::any_of(unit_.module.tree().children, [&](const Node& statement) {
    if (!statement.is(Syntax::Assign) || !statement[1].is(Syntax::Call)) return false;
    const Node& wrapped = statement[1][1];
    return wrapped.children.size() == 1 && wrapped[0].text == definition.text &&
           isJitName(statement[1][0]);
  });
}

Lowered Interpreter::lower(const Node* entry) && {
  if (!entry) {
    execute(unit_.module.tree());
  } else if (isJit(*entry)) {
    const Object kernel = define(*entry);
    if (kernel.as<Function>()) launch(*kernel.as<Function>(), {*entry, at(*entry), {}});
  } else {
    result_.expanded[entry] = &unit_.module;
    for (const Node& parameter : (*entry)[0].children)
      names()[parameter.text] = freeParameter(parameter);
    execute((*entry)[1]);
  }
  tensors_.learnFromAccesses();
  result_.program = std::move(builder_).finish();
  result_.program.hasInferredWidths = true;
  useTritonNames(result_.program);
  Memory::markIndexTables(result_.program);
  return std::move(result_);
}

}  // namespace widthlint::triton
