#include "checks/frontend/triton/UnreadUses.h"

#include "checks/frontend/triton/Object.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint::triton {
namespace {

class Reader {
 public:
  Reader(std::set<std::string_view> wide, const WidthRules& rules)
      : wide_(std::move(wide)), rules_(rules) {}

  const Node* read(const Node& function) {
    for (const Node& parameter : function[0].children) defined_.insert(parameter.text);
    readStatement(function[1]);
    return found_;
  }

 private:
  void readStatement(const Node& statement) {
    const bool isRead = rules_.executed.contains(&statement);
    const bool isLoop = statement.is(Syntax::For) || statement.is(Syntax::While);
    const bool assigns = statement.is(Syntax::Assign) || statement.is(Syntax::AugAssign);
    if (assigns) return readAssignment(statement, isRead);
    if (!isLoop && !statement.is(Syntax::If) && !statement.is(Syntax::Block) &&
        !statement.is(Syntax::List)) {
      if (!isRead && isWide(statement) && statement.is(Syntax::Return)) note(statement);
      return;
    }
    const std::set<std::string_view> outer = carried_;
    if (isLoop) carried_ = defined_;
    for (const Node& child : statement.children)
      if (child.is(Syntax::List) || !(isLoop || statement.is(Syntax::If)))
        readStatement(child);
      else if (!isRead && isWide(child) && statement.is(Syntax::For))
        wide_.insert(statement[0].text);
    carried_ = outer;
  }

  void readAssignment(const Node& statement, bool isRead) {
    const bool givesWide = !isRead && isWide(statement[1]);
    walk(statement[0], [&](const Node& target) {
      if (!target.is(Syntax::Name)) return true;
      const bool wasWide = wide_.contains(target.text);
      // A variable that a loop carries keeps its type. One that only moves may be a pointer.
      if (!isRead && carried_.contains(target.text) && givesWide != wasWide &&
          statement.is(Syntax::Assign))
        note(statement);
      if (givesWide && !carried_.contains(target.text)) wide_.insert(target.text);
      defined_.insert(target.text);
      return false;
    });
  }

  /// Whether the expression's value may be one that is widened. Notes the uses that may mind.
  bool isWide(const Node& node) {
    if (node.is(Syntax::Name)) return wide_.contains(node.text);
    bool takesWide = false;
    for (const Node& child : node.children) takesWide |= isWide(child);
    if (!takesWide) return false;
    const auto isLarge = [](const Node& operand) {
      return operand.is(Syntax::Integer) && parseInt(operand.text).value_or(0) >= powerOfTwo(24);
    };
    if (node.is(Syntax::Binary)
            ? isOneOf(node.text, {"LShift", "BitXor"}) || llvm::any_of(node.children, isLarge)
            : node.is(Syntax::Attribute) && isOneOf(node.text, {"dtype", "type"}))
      note(node);
    if (!node.is(Syntax::Call)) return !node.is(Syntax::Compare);
    const std::string& name = node[0].text;
    const auto isBitcast = [](const Node& keyword) { return keyword.text == "bitcast"; };
    const auto holdsWide = [&](const Node& argument) {
      return argument.is(Syntax::Tuple) && isWide(argument);
    };
    if (!takesAnyWidth(name) || llvm::any_of(node[2].children, isBitcast) ||
        llvm::any_of(node[1].children, holdsWide))
      note(node);
    return !isOneOf(name, {"load", "store", "to", "cast"}) && !name.starts_with("atomic_");
  }

  void note(const Node& node) {
    if (!found_) found_ = &node;
  }

  std::set<std::string_view> wide_;
  const WidthRules& rules_;
  std::set<std::string_view> defined_;
  std::set<std::string_view> carried_;  ///< Defined before the innermost loop.
  const Node* found_ = nullptr;
};

}  // namespace

const Node* unreadUseOf(std::set<std::string_view> wide, const Node& function,
                        const WidthRules& rules) {
  return Reader(std::move(wide), rules).read(function);
}

}  // namespace widthlint::triton
