#include "checks/frontend/triton/python/Module.h"

#include <algorithm>

namespace widthlint::python {
namespace {

void addTargets(const Node& target, std::vector<std::string_view>& names) {
  if (target.is(Syntax::Name)) {
    if (std::ranges::find(names, target.text) == names.end()) names.push_back(target.text);
  } else if (target.is(Syntax::List)) {
    for (const Node& child : target.children) addTargets(child, names);
  } else if (target.is(Syntax::Tuple) || target.is(Syntax::Starred)) {
    addTargets(target[0], names);
  }
}

}  // namespace

std::vector<std::string_view> assignedNames(const Node& statements) {
  using enum Syntax;
  std::vector<std::string_view> names;
  walk(statements, [&](const Node& node) {
    if (node.is(Assign) || node.is(AnnAssign) || node.is(AugAssign) || node.is(For) ||
        node.is(Walrus))
      addTargets(node[0], names);
    return !node.is(Function) && !node.is(Class);
  });
  return names;
}

Module::Module(std::string path, std::string source, Node tree)
    : path_(std::move(path)),
      source_(std::move(source)),
      tree_(std::move(tree)),
      outline_(outlineOf(tree_)) {
  findLines();
  findBindings(tree_, false);
  walk(tree_, [&](const Node& node) {
    if (node.is(Syntax::Function)) functions_.push_back(&node);
    if (node.is(Syntax::Import)) imports_.push_back(&node);
    return true;
  });
  // A kernel that is defined inside a function may rely on that function's imports.
  for (const Node* import : imports_)
    if (!bindings_.contains(import->text)) bindings_[import->text].push_back({import, true});
}

void Module::findLines() {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  lineStarts_.push_back(source_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  for (unsigned at = 0; at < source_.size(); ++at)
    if (source_[at] == '\n' || (source_[at] == '\r' && source_[at + 1] != '\n'))
      lineStarts_.push_back(at + 1);
}

void Module::findBindings(const Node& statement, bool conditional) {
  using enum Syntax;
  switch (statement.kind) {
    case List:
    case Block:
      for (const Node& child : statement.children) findBindings(child, conditional);
      break;
    case If:
      findBindings(statement[1], true);
      findBindings(statement[2], true);
      break;
    case Try:  // Handlers hold the stand-ins for a failed import.
      findBindings(statement[0], conditional);
      findBindings(statement[2], conditional);
      break;
    case Function:
    case Class:
    case Import: bindings_[statement.text].push_back({&statement, conditional}); break;
    case Assign:
    case AnnAssign:
    case AugAssign:
      for (const std::string_view name : assignedNames(statement))
        bindings_[name].push_back({&statement, conditional});
      break;
    default: break;
  }
}

unsigned Module::offsetOf(Position position) const {
  if (position.line == 0 || position.line > lineStarts_.size()) return 0;
  return std::min<unsigned>(lineStarts_[position.line - 1] + position.column, source_.size());
}

std::string_view Module::textOf(const Node& node) const {
  const unsigned begin = offsetOf(node.begin);
  return std::string_view(source_).substr(begin, offsetOf(node.end) - begin);
}

const std::vector<Module::Binding>& Module::bindingsOf(std::string_view name) const {
  static const std::vector<Binding> kNone;
  const auto found = bindings_.find(name);
  return found == bindings_.end() ? kNone : found->second;
}

}  // namespace widthlint::python
