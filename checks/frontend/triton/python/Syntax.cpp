#include "checks/frontend/triton/python/Syntax.h"

#include <algorithm>
#include <charconv>
#include <unordered_map>

namespace widthlint::python {
namespace {

std::optional<Syntax> kindNamed(std::string_view name) {
  using enum Syntax;
  static const std::unordered_map<std::string_view, Syntax> kKinds = {
      {"Absent", Absent},
      {"List", List},
      {"Other", Other},
      {"AnnAssign", AnnAssign},
      {"Assert", Assert},
      {"Assign", Assign},
      {"AugAssign", AugAssign},
      {"Block", Block},
      {"Class", Class},
      {"For", For},
      {"Function", Function},
      {"If", If},
      {"Import", Import},
      {"Break", Break},
      {"Continue", Continue},
      {"Global", Global},
      {"Nonlocal", Nonlocal},
      {"Yield", Yield},
      {"Match", Match},
      {"Raise", Raise},
      {"Return", Return},
      {"Try", Try},
      {"While", While},
      {"Attribute", Attribute},
      {"Binary", Binary},
      {"Bool", Bool},
      {"Call", Call},
      {"Compare", Compare},
      {"Comprehension", Comprehension},
      {"Conditional", Conditional},
      {"Dict", Dict},
      {"Integer", Integer},
      {"Lambda", Lambda},
      {"Logic", Logic},
      {"Name", Name},
      {"None", None},
      {"Real", Real},
      {"Slice", Slice},
      {"Starred", Starred},
      {"String", String},
      {"Subscript", Subscript},
      {"Tuple", Tuple},
      {"Unary", Unary},
      {"Walrus", Walrus},
      {"Generator", Generator},
      {"Keyword", Keyword},
      {"KeywordsParameter", KeywordsParameter},
      {"Link", Link},
      {"Parameter", Parameter},
      {"RestParameter", RestParameter},
  };
  const auto found = kKinds.find(name);
  return found == kKinds.end() ? std::nullopt : std::optional(found->second);
}

std::string_view takeUntil(char separator, std::string_view& rest) {
  const std::string_view taken = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(rest.size(), taken.size() + 1));
  return taken;
}

bool takeNumber(std::string_view& rest, unsigned& number) {
  const std::string_view digits = takeUntil(' ', rest);
  return std::from_chars(digits.begin(), digits.end(), number).ec == std::errc();
}

bool takeNode(std::string_view& rest, Node& node) {
  const std::optional<Syntax> kind = kindNamed(takeUntil(' ', rest));
  unsigned count = 0;
  for (unsigned* field :
       {&count, &node.begin.line, &node.begin.column, &node.end.line, &node.end.column})
    if (!takeNumber(rest, *field)) return false;
  if (!kind || count > rest.size()) return false;
  node.kind = *kind;
  node.text = takeUntil('\n', rest);
  node.children.resize(count);
  return std::ranges::all_of(node.children, [&](Node& child) { return takeNode(rest, child); });
}

}  // namespace

std::optional<Node> readTree(std::string_view dump) {
  Node tree;
  if (!takeNode(dump, tree) || !dump.empty()) return std::nullopt;
  return tree;
}

}  // namespace widthlint::python
