#pragma once

#include <map>
#include <set>

#include "checks/frontend/triton/python/Syntax.h"

namespace widthlint::python {

/// What a whole module does with its names, which no single path through it shows.
struct Outline {
  /// The function or class around each definition that has one.
  std::map<const Node*, const Node*> parents;
  std::set<std::string_view> exported;  ///< By `__all__`.
  /// Globals that a function or a loop rebinds, or whose content changes.
  std::set<std::string_view> changedGlobals;
  /// The functions and classes that set or change an attribute; null for the top level.
  std::multimap<std::string_view, const Node*> attributeWriters;
  /// Attributes that are used on something other than `self`.
  std::set<std::string_view> sharedAttributes;

  const Node* parentOf(const Node& definition) const;
  /// The class of which `function` is a method, or null.
  const Node* classOf(const Node& function) const;
  /// Whether `definition` lies in a function, at any depth.
  bool isNested(const Node& definition) const;
};

Outline outlineOf(const Node& tree);

/// Whether a list's or a dictionary's method of this name changes it.
bool changesContainer(std::string_view method);
/// The last word of a decorator's name: "jit" for `@triton.jit(debug=True)`.
std::string_view decoratorName(const Node& decorator);
bool hasDecorator(const Node& function, std::string_view name);

}  // namespace widthlint::python
