// A global or an attribute keeps its first value only if nothing else in the module writes it.
// One walk over the module finds the writers, and where each definition stands.

#include "checks/frontend/triton/python/Outline.h"

#include <algorithm>
#include <array>

namespace widthlint::python {
namespace {

using enum Syntax;

class Outliner {
 public:
  explicit Outliner(Outline& outline, const Node* scope) : outline_(outline), scope_(scope) {}

  /// Gives the variables of outer scopes whose content `body` changes.
  std::set<std::string_view> read(const Node& body) && {
    if (scope_ && scope_->is(Function))
      for (const Node& parameter : (*scope_)[0].children) locals_.insert(parameter.text);
    walk(body, [&](const Node& node) { return visit(node); });
    if (scope_) std::erase_if(changed_, [&](auto name) { return locals_.contains(name); });
    return std::move(changed_);
  }

 private:
  bool visit(const Node& node) {
    if (node.is(Function) || node.is(Class)) {
      if (scope_) outline_.parents[&node] = scope_;
      changed_.merge(Outliner(outline_, &node).read(node[node.is(Function) ? 1 : 0]));
      return false;
    }
    if (node.is(Global))
      for (const Node& name : node.children) outline_.changedGlobals.insert(name.text);
    if (node.is(Attribute) && node[0].text != "self") outline_.sharedAttributes.insert(node.text);
    if (node.is(For) || node.is(While)) loopEnd_ = std::max(loopEnd_, node.end.line);
    if (node.is(Assign) || node.is(AnnAssign) || node.is(AugAssign) || node.is(For) ||
        node.is(Walrus)) {
      bind(node[0]);
      if ((node.is(Assign) ? node[0][0] : node[0]).text == "__all__") addExports(node);
    } else if (node.is(Call) && node[0].is(Attribute) && changesContainer(node[0].text)) {
      change(node[0][0]);
      if (node[0][0].text == "__all__") addExports(node);
    }
    return true;
  }

  void bind(const Node& target) {
    if (target.is(Name)) {
      locals_.insert(target.text);
      if (scope_ && scope_->is(Class)) outline_.attributeWriters.emplace(target.text, scope_);
      if (!scope_ && target.begin.line <= loopEnd_) changed_.insert(target.text);
    } else if (target.is(List) || target.is(Tuple) || target.is(Starred)) {
      for (const Node& child : target.children) bind(child);
    } else {
      change(target);
    }
  }

  void change(const Node& target) {
    if (target.is(Name)) changed_.insert(target.text);
    if (target.is(Attribute)) outline_.attributeWriters.emplace(target.text, scope_);
    if (target.is(Subscript)) change(target[0]);
  }

  void addExports(const Node& statement) {
    walk(statement, [&](const Node& node) {
      if (node.is(String)) outline_.exported.insert(node.text);
      return true;
    });
  }

  Outline& outline_;
  const Node* scope_;
  std::set<std::string_view> locals_;
  std::set<std::string_view> changed_;
  unsigned loopEnd_ = 0;
};

}  // namespace

const Node* Outline::parentOf(const Node& definition) const {
  const auto found = parents.find(&definition);
  return found == parents.end() ? nullptr : found->second;
}

const Node* Outline::classOf(const Node& function) const {
  const Node* parent = parentOf(function);
  return parent && parent->is(Class) ? parent : nullptr;
}

bool Outline::isNested(const Node& definition) const {
  const Node* parent = parentOf(definition);
  return parent && (parent->is(Function) || isNested(*parent));
}

Outline outlineOf(const Node& tree) {
  Outline outline;
  outline.changedGlobals.merge(Outliner(outline, nullptr).read(tree));
  return outline;
}

bool changesContainer(std::string_view method) {
  constexpr std::array kMethods{"append", "extend", "insert", "pop",     "remove",     "reverse",
                                "sort",   "clear",  "update", "popitem", "setdefault", "add"};
  return std::ranges::find(kMethods, method) != kMethods.end();
}

std::string_view decoratorName(const Node& decorator) {
  return (decorator.is(Call) ? decorator[0] : decorator).text;
}

bool hasDecorator(const Node& function, std::string_view name) {
  return function.is(Function) &&
         std::ranges::find(function[2].children, name, decoratorName) != function[2].children.end();
}

}  // namespace widthlint::python
