#include "checks/config/Formula.h"

#include <algorithm>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace widthlint {
namespace {

using Kind = Formula::Kind;

/// This also bounds the parser's recursion.
constexpr size_t kMostLetters = 1000;

struct Operator {
  llvm::StringLiteral spelling;
  int precedence;
  Op op;
  bool swapped = false;
};

/// Longer spellings come before their prefixes.
constexpr Operator kOperators[] = {
    {"||", 1, Op::Or},        {"&&", 2, Op::And},
    {"==", 3, Op::Equal},     {"!=", 3, Op::NotEqual},
    {"<<", 5, Op::Shl},       {">>", 5, Op::Shr},
    {"<=", 4, Op::LessEqual}, {">=", 4, Op::LessEqual, true},
    {"<", 4, Op::Less},       {">", 4, Op::Less, true},
    {"+", 6, Op::Add},        {"-", 6, Op::Sub},
    {"*", 7, Op::Mul},        {"/", 7, Op::Div},
    {"%", 7, Op::Rem},
};

Formula operation(Op op, std::vector<Formula> operands) {
  return {.kind = Kind::Operation, .op = op, .operands = std::move(operands)};
}

class Parser {
 public:
  explicit Parser(llvm::StringRef text) : rest_(text) {}

  llvm::Expected<Formula> parse() {
    Formula formula = choice();
    if (!rest_.trim().empty()) fail("an operator");
    if (error_) return llvm::createStringError(*error_);
    return formula;
  }

 private:
  bool take(llvm::StringRef token) {
    rest_ = rest_.ltrim();
    return rest_.consume_front(token);
  }

  void fail(const std::string& expected) {
    rest_ = rest_.trim();
    if (!error_)
      error_ =
          "expected " + expected + (rest_.empty() ? " at the end" : " at '" + rest_.str() + "'");
    rest_ = "";
  }

  void expect(llvm::StringRef token) {
    if (!take(token)) fail("'" + token.str() + "'");
  }

  llvm::StringRef word() {
    rest_ = rest_.ltrim();
    const llvm::StringRef taken =
        rest_.take_while([](char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; });
    if (taken.empty()) fail("a name or a number");
    rest_ = rest_.drop_front(taken.size());
    return taken;
  }

  Formula choice() {
    Formula condition = binary(1);
    if (!take("?")) return condition;
    Formula first = choice();
    expect(":");
    return operation(Op::Select, {std::move(condition), std::move(first), choice()});
  }

  Formula binary(int leastPrecedence) {
    Formula left = unary();
    while (true) {
      rest_ = rest_.ltrim();
      const Operator* next = std::ranges::find_if(
          kOperators, [&](const Operator& each) { return rest_.starts_with(each.spelling); });
      if (next == std::end(kOperators) || next->precedence < leastPrecedence) return left;
      take(next->spelling);
      std::vector<Formula> operands{std::move(left), binary(next->precedence + 1)};
      if (next->swapped) std::swap(operands[0], operands[1]);
      left = operation(next->op, std::move(operands));
    }
  }

  Formula unary() {
    if (take("!")) return operation(Op::Not, {unary()});
    if (take("-")) return operation(Op::Negate, {unary()});
    Formula formula = primary();
    while (true) {
      if (take(".") || take("->")) {
        formula = {.kind = Kind::Member, .name = word().str(), .operands = {formula}};
        if (take("(")) readArguments(formula, Kind::Method);
      } else if (take("[")) {
        formula = {.kind = Kind::Index, .operands = {formula, choice()}};
        expect("]");
      } else {
        return formula;
      }
    }
  }

  void readArguments(Formula& call, Kind kind) {
    call.kind = kind;
    if (take(")")) return;
    do call.operands.push_back(choice());
    while (take(","));
    expect(")");
  }

  Formula primary() {
    if (take("(")) {
      Formula inner = choice();
      expect(")");
      return inner;
    }
    const llvm::StringRef name = word();
    if (!name.empty() && llvm::isDigit(name.front())) return {.number = number(name)};
    const Int limit = llvm::StringSwitch<Int>(name)
                          .Cases({"INT_MAX", "INT32_MAX"}, kInt32.max())
                          .Cases({"UINT_MAX", "UINT32_MAX"}, kUInt32.max())
                          .Default(0);
    if (limit != 0) return {.number = limit};
    Formula formula{.kind = Kind::Name, .name = name.str()};
    if (take("(")) readArguments(formula, Kind::Call);
    if (formula.kind != Kind::Call || (name != "min" && name != "max")) return formula;
    if (formula.operands.size() != 2) fail("two arguments for '" + name.str() + "'");
    return operation(name == "min" ? Op::Min : Op::Max, std::move(formula.operands));
  }

  Int number(llvm::StringRef digits) {
    int64_t value = 0;
    if (digits.rtrim("uUlL").getAsInteger(0, value)) fail("a number below 2^63");
    if (!take("^")) return value;
    unsigned exponent = 0;
    if (value != 2 || word().getAsInteger(10, exponent) || exponent > 62) {
      fail("a power of 2 below 2^63");
      return 0;
    }
    return powerOfTwo(exponent);
  }

  llvm::StringRef rest_;
  std::optional<std::string> error_;  ///< The first.
};

}  // namespace

llvm::Expected<Formula> parseFormula(llvm::StringRef text) {
  if (text.size() > kMostLetters)
    return llvm::createStringError("an expression is limited to %zu characters", kMostLetters);
  return Parser(text).parse();
}

}  // namespace widthlint
