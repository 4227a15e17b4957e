#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace widthlint::python {

/// The kinds that dump_syntax.py writes, with their text in quotes and their children.
enum class Syntax {
  Absent,  ///< An optional child that is not there.
  List,    ///< Any number of children.
  Other,   ///< Syntax that says nothing about integers; the expressions that it runs

  AnnAssign,  ///< target, annotation, value
  Assert,     ///< test
  Assign,     ///< targets, value
  AugAssign,  ///< "operator" target, value
  Block,      ///< statements
  Break,
  Class,  ///< "name" statements, bases
  Continue,
  For,       ///< target, iterable, statements, else
  Function,  ///< "name" parameters, statements, decorators
  Global,    ///< names
  If,        ///< test, statements, statements
  Import,    ///< "bound name" module, member
  Match,     ///< blocks
  Nonlocal,  ///< names
  Raise,
  Return,  ///< value
  Try,     ///< statements, handlers, else, finally
  While,   ///< test, statements, else

  Attribute,      ///< "name" object
  Binary,         ///< "operator" left, right
  Bool,           ///< "0" or "1"
  Call,           ///< callee, arguments, keywords
  Compare,        ///< left, links
  Comprehension,  ///< element, generators
  Conditional,    ///< test, then, else
  Dict,           ///< keys, values
  Integer,        ///< "digits"
  Lambda,         ///< parameters, value
  Logic,          ///< "And" or "Or" operands
  Name,           ///< "name"
  None,
  Real,       ///< "digits", if it is whole
  Slice,      ///< lower, upper, step
  Starred,    ///< value
  String,     ///< "content"
  Subscript,  ///< object, index
  Tuple,      ///< elements; also a list or a set
  Unary,      ///< "operator" operand
  Walrus,     ///< target, value
  Yield,      ///< value

  Generator,          ///< target, iterable, tests
  Keyword,            ///< "name" value; no name for `**value`
  KeywordsParameter,  ///< "name"
  Link,               ///< "operator" right
  Parameter,          ///< "name" annotation, default
  RestParameter,      ///< "name"
};

/// Lines count from 1 and byte columns from 0, as in Python.
struct Position {
  unsigned line = 0;
  unsigned column = 0;
};

struct Node {
  Syntax kind = Syntax::Absent;
  Position begin, end;
  std::string text;
  std::vector<Node> children;

  const Node& operator[](size_t index) const { return children[index]; }
  bool is(Syntax other) const { return kind == other; }
  bool present() const { return kind != Syntax::Absent; }
};

inline bool isStatement(const Node& node) {
  switch (node.kind) {
    case Syntax::AnnAssign:
    case Syntax::Assert:
    case Syntax::Assign:
    case Syntax::AugAssign:
    case Syntax::Block:
    case Syntax::Break:
    case Syntax::Class:
    case Syntax::Continue:
    case Syntax::For:
    case Syntax::Function:
    case Syntax::Global:
    case Syntax::If:
    case Syntax::Import:
    case Syntax::Match:
    case Syntax::Nonlocal:
    case Syntax::Raise:
    case Syntax::Return:
    case Syntax::Try:
    case Syntax::While: return true;
    default: return false;
  }
}

/// Reads the output of dump_syntax.py. Empty if it is malformed.
std::optional<Node> readTree(std::string_view dump);

/// Visits `node` and, wherever `visit` returns true, its children.
template <typename Visitor>
void walk(const Node& node, const Visitor& visit) {
  if (!visit(node)) return;
  for (const Node& child : node.children) walk(child, visit);
}

}  // namespace widthlint::python
