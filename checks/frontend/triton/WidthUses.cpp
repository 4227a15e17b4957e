#include "checks/frontend/triton/WidthUses.h"

#include "checks/frontend/triton/python/Module.h"

namespace widthlint::triton {
namespace {

using python::Node;
using python::Syntax;

/// The `x` of `x.to(tl.int64)` or `tl.cast(x, tl.int64)`.
const Node* widenedBy(const Node& node) {
  if (!node.is(Syntax::Call) || !node[0].is(Syntax::Attribute)) return nullptr;
  const std::vector<Node>& arguments = node[1].children;
  if ((node[0].text != "to" && node[0].text != "cast") || arguments.empty() ||
      arguments.back().text != "int64")
    return nullptr;
  return arguments.size() == 1 ? node[0].children.data() : arguments.data();
}

/// The variables whose last assignment always runs and widens, with the line on which it ends.
std::map<std::string_view, unsigned> widenedVariables(const Node& kernel) {
  std::map<std::string_view, unsigned> widened;
  for (const Node& statement : kernel[1].children) {
    for (const std::string_view name : python::assignedNames(statement)) widened.erase(name);
    if (statement.is(Syntax::Assign) && statement[0][0].is(Syntax::Name) && widenedBy(statement[1]))
      widened[statement[0][0].text] = statement.end.line;
  }
  return widened;
}

}  // namespace

bool ignoresWidthOf(const Node& kernel, const Node& parameter) {
  const std::map<std::string_view, unsigned> widened = widenedVariables(kernel);
  const auto isWide = [&](const Node& node) {
    const auto variable = node.is(Syntax::Name) ? widened.find(node.text) : widened.end();
    return widenedBy(node) || (variable != widened.end() && variable->second < node.begin.line);
  };
  const auto isUse = [&](const Node& node) {
    return node.is(Syntax::Name) && node.text == parameter.text && !isWide(node);
  };
  ptrdiff_t otherUses = 0;
  walk(kernel[1], [&](const Node& node) {
    otherUses += isUse(node);
    if (node.is(Syntax::Compare) || node.is(Syntax::Link)) otherUses -= isUse(node[0]);
    if (node.is(Syntax::Assign)) otherUses -= isUse(node[0][0]) && widenedBy(node[1]);
    if (const Node* operand = widenedBy(node)) otherUses -= isUse(*operand);
    if (node.is(Syntax::Binary) && node.text == "Mult")
      otherUses -= (isUse(node[0]) && isWide(node[1])) || (isUse(node[1]) && isWide(node[0]));
    return true;
  });
  return otherUses == 0;
}

}  // namespace widthlint::triton
