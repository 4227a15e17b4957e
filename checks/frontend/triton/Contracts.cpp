#include "checks/frontend/triton/Contracts.h"

#include "checks/config/Formula.h"
#include "checks/frontend/triton/Interpreter.h"
#include "checks/model/Contracts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace widthlint::triton {
namespace {

constexpr llvm::StringLiteral kMarker = "widthlint:";

/// A formula has C's operators.
std::string inFormulaSyntax(std::string text) {
  constexpr std::pair<const char*, const char*> kOperators[] = {
      {" and ", " && "}, {" or ", " || "}, {"**", "^"}, {"//", "/"}};
  for (const auto [python, c] : kOperators) text = llvm::join(llvm::split(text, python), c);
  return text;
}

std::pair<Syntax, const char*> syntaxOf(Op op) {
  switch (op) {
    case Op::Add: return {Syntax::Binary, "Add"};
    case Op::Sub: return {Syntax::Binary, "Sub"};
    case Op::Mul: return {Syntax::Binary, "Mult"};
    case Op::Div: return {Syntax::Binary, "FloorDiv"};
    case Op::Rem: return {Syntax::Binary, "Mod"};
    case Op::Shl: return {Syntax::Binary, "LShift"};
    case Op::Shr: return {Syntax::Binary, "RShift"};
    case Op::Less: return {Syntax::Compare, "Lt"};
    case Op::LessEqual: return {Syntax::Compare, "LtE"};
    case Op::Equal: return {Syntax::Compare, "Eq"};
    case Op::NotEqual: return {Syntax::Compare, "NotEq"};
    case Op::And: return {Syntax::Logic, "And"};
    case Op::Or: return {Syntax::Logic, "Or"};
    case Op::Not: return {Syntax::Unary, "Not"};
    case Op::Negate: return {Syntax::Unary, "USub"};
    default: return {Syntax::Other, ""};
  }
}

/// The tree that dump_syntax.py would give for the formula.
Node treeOf(const Formula& formula, const Node& place) {
  const auto node = [&](Syntax kind, std::string text, std::vector<Node> children = {}) {
    return Node{kind, place.begin, place.end, std::move(text), std::move(children)};
  };
  const auto list = [&](std::vector<Node> items) {
    return node(Syntax::List, "", std::move(items));
  };
  std::vector<Node> parts;
  parts.reserve(formula.operands.size());
  for (const Formula& operand : formula.operands) parts.push_back(treeOf(operand, place));
  switch (formula.kind) {
    case Formula::Kind::Number: return node(Syntax::Integer, toString(formula.number));
    case Formula::Kind::Name: return node(Syntax::Name, formula.name);
    case Formula::Kind::Member: return node(Syntax::Attribute, formula.name, parts);
    case Formula::Kind::Index: return node(Syntax::Subscript, "", parts);
    case Formula::Kind::Call:
      return node(Syntax::Call, "", {node(Syntax::Name, formula.name), list(parts), list({})});
    case Formula::Kind::Method:
      return node(Syntax::Call, "",
                  {node(Syntax::Attribute, formula.name, {parts[0]}),
                   list({parts.begin() + 1, parts.end()}), list({})});
    case Formula::Kind::Operation: break;
  }
  const auto [kind, name] = syntaxOf(formula.op);
  if (kind == Syntax::Compare)
    return node(kind, "", {parts[0], list({node(Syntax::Link, name, {parts[1]})})});
  return kind == Syntax::Logic ? node(kind, name, {list(parts)}) : node(kind, name, parts);
}

/// Contracts may stand in a docstring, as examples.
bool isInString(const Module& module, size_t offset) {
  bool isInside = false;
  walk(module.tree(), [&](const Node& node) {
    const bool hasPlace = node.begin.line != 0;
    if (hasPlace && (module.offsetOf(node.begin) > offset || module.offsetOf(node.end) <= offset))
      return false;
    isInside |= node.is(Syntax::String);
    return true;
  });
  return isInside;
}

const Node* statementAfter(const Module& module, unsigned line) {
  const Node* found = nullptr;
  walk(module.tree(), [&](const Node& node) {
    if (!found && python::isStatement(node) && node.begin.line > line) found = &node;
    return !found && (node.end.line == 0 || node.end.line > line);
  });
  return found;
}

}  // namespace

Contracts contractsIn(const Module& module) {
  Contracts contracts;
  if (!llvm::StringRef(module.source()).contains(kMarker)) return contracts;
  const llvm::Regex comment("# *widthlint: *assume +([^#]*[^# ])");
  const unsigned lastLine =
      module.tree().children.empty() ? 0 : module.tree().children.back().end.line;
  for (unsigned number = 1; number <= lastLine; ++number) {
    const unsigned start = module.offsetOf({number, 0});
    const llvm::StringRef written =
        llvm::StringRef(module.source()).substr(start).take_until([](char letter) {
          return letter == '\n' || letter == '\r';
        });
    // Text pasted from a web page or a chat has no-break spaces.
    const std::string line = llvm::join(llvm::split(written, "\u00a0"), "  ");
    llvm::SmallVector<llvm::StringRef, 2> match;
    if (!written.contains(kMarker) || !comment.match(line, &match)) continue;
    const auto column = static_cast<unsigned>(match[1].data() - line.data());
    const Node* statement = statementAfter(module, number);
    if (!statement || isInString(module, start + column)) continue;

    const auto end = static_cast<unsigned>(column + match[1].size());
    Contract contract{match[1].str(), {Syntax::Other, {number, column}, {number, end}}};
    if (llvm::Expected<Formula> formula = parseFormula(inFormulaSyntax(contract.text)))
      contract.condition = treeOf(*formula, contract.condition);
    else
      contract.error = llvm::toString(formula.takeError());
    if (statement->begin.column < line.find_first_not_of(" \t"))
      contract.error = "no statement follows it in its block";
    if (statement->is(Syntax::Function)) statement = (*statement)[1].children.data();
    contracts.emplace(statement, std::move(contract));
  }
  return contracts;
}

void Interpreter::applyContracts(const Node& statement) {
  const Module& module = *frame().module;
  const auto [entry, isNew] = unit_.contracts.try_emplace(&module);
  if (isNew) entry->second = contractsIn(module);
  for (const auto& [unused, contract] : llvm::make_range(entry->second.equal_range(&statement))) {
    std::optional<std::string> error = contract.error;
    walk(contract.condition, [&](const Node& node) {
      if (node.is(Syntax::Name) && !isOneOf(node.text, {"min", "max", "len"}) &&
          !names().contains(node.text) && !global(module, node.text))
        error = "'" + node.text + "' is not a variable here";
      return true;
    });
    if (error) {
      addGap(GapKind::Contract, at(contract.condition),
             "the contract at " + llvm::sys::path::filename(module.path()).str() + ":" +
                 std::to_string(contract.condition.begin.line) + " was not used: " + *error);
      continue;
    }
    // A contract speaks of numbers, which have no width.
    const bool wasOnDevice = arithmetic_.onDevice();
    arithmetic_.setOnDevice(false);
    const ValueId holds = condition(contract.condition).id;
    arithmetic_.setOnDevice(wasOnDevice);
    addContract(builder_, holds, contract.text, frame().call);
  }
}

}  // namespace widthlint::triton
