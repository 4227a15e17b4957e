#pragma once

#include <map>

#include "checks/frontend/triton/python/Outline.h"

namespace widthlint::python {

/// A parsed source file.
class Module {
 public:
  /// A statement that gives a global name its value.
  struct Binding {
    const Node* statement;
    bool conditional;
  };

  Module(std::string path, std::string source, Node tree);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const std::string& path() const { return path_; }
  const std::string& source() const { return source_; }
  const Node& tree() const { return tree_; }
  const Outline& outline() const { return outline_; }

  unsigned offsetOf(Position position) const;
  std::string_view textOf(const Node& node) const;

  /// In source order. Every `from m import *` is under the name "*".
  const std::vector<Binding>& bindingsOf(std::string_view name) const;
  /// The functions at any depth, in source order.
  const std::vector<const Node*>& functions() const { return functions_; }
  /// The imports at any depth, in source order.
  const std::vector<const Node*>& imports() const { return imports_; }

 private:
  void findLines();
  void findBindings(const Node& statement, bool conditional);

  std::string path_;
  std::string source_;
  Node tree_;
  Outline outline_;
  std::vector<unsigned> lineStarts_;
  std::map<std::string_view, std::vector<Binding>> bindings_;
  std::vector<const Node*> functions_;
  std::vector<const Node*> imports_;
};

/// The variables that `statements` assign, in source order.
std::vector<std::string_view> assignedNames(const Node& statements);

}  // namespace widthlint::python
