// Evaluates `#if` conditions outside the preprocessor, so that thousands of builds can be tried in
// the time of one pass. A wrong answer costs a pass or a gap, since the real pass has the last
// word.

#include "driver/parse/branches/Condition.h"

#include "clang/Basic/OperatorPrecedence.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace widthlint {
namespace {

using llvm::StringRef;
namespace prec = clang::prec;

/// Bounds the work and the recursion for one condition.
constexpr int kMostLexemes = 2000;

Lexeme truth(bool value) { return {tok::numeric_constant, value ? "1" : "0"}; }

/// Takes a list in parentheses from the front of `code`.
llvm::SmallVector<Lexemes> takeArguments(Lexemes& code) {
  llvm::SmallVector<Lexemes> arguments;
  const Lexeme* start = code.begin() + 1;
  for (int depth = 0; !code.empty();) {
    const Lexeme& next = code.consume_front();
    depth += static_cast<int>(next.is(tok::l_paren)) - static_cast<int>(next.is(tok::r_paren));
    if (depth == 0 || (depth == 1 && next.is(tok::comma)))
      arguments.emplace_back(std::exchange(start, &next + 1), &next);
    if (depth == 0) break;
  }
  return arguments;
}

class Evaluator {
 public:
  Evaluator(MacroTable macros, bool callResult) : macros_(macros), callResult_(callResult) {}

  bool run(Lexemes condition) {
    expand(condition);
    rest_ = expanded_;
    return readBinary(prec::Conditional) != 0;
  }

 private:
  void expand(Lexemes code) {
    while (!code.empty() && --budget_ > 0) {
      const Lexeme& next = code.consume_front();
      const bool isCall = !code.empty() && code.front().is(tok::l_paren);
      if (!next.is(tok::identifier)) {
        expanded_.push_back(next);
      } else if (next.text == "defined" && !code.empty()) {
        const Lexemes operand = code.take_front(isCall ? 2 : 1);
        expanded_.push_back(truth(macros_(operand.back().text) != nullptr));
        code = code.drop_front(std::min<size_t>(isCall ? 3 : 1, code.size()));
      } else {
        expandName(next.text, isCall ? takeArguments(code) : llvm::SmallVector<Lexemes>());
      }
    }
  }

  void expandName(StringRef name, llvm::ArrayRef<Lexemes> arguments) {
    const Macro* macro = llvm::is_contained(open_, name) ? nullptr : macros_(name);
    if (!macro || macro->takesArguments == arguments.empty())
      return expanded_.push_back(truth(arguments.empty() ? name == "true" : callResult_));
    llvm::SmallVector<Lexeme> text;
    for (const Lexeme& lexeme : macro->body) {
      const size_t index = llvm::find(macro->parameters, lexeme.text) - macro->parameters.begin();
      if (index < macro->parameters.size() && index < arguments.size())
        llvm::append_range(text, arguments[index]);
      else
        text.push_back(lexeme);
      if (text.size() > kMostLexemes) break;
    }
    open_.push_back(name);
    expand(text);
    open_.pop_back();
  }

  Lexeme take() { return rest_.empty() ? Lexeme() : rest_.consume_front(); }

  int64_t readOperand() {
    const Lexeme next = take();
    switch (next.kind) {
      case tok::exclaim: return readOperand() == 0;
      case tok::tilde: return ~readOperand();
      case tok::plus: return readOperand();
      case tok::minus: return apply(tok::minus, 0, readOperand());
      case tok::l_paren: {
        const int64_t value = readBinary(prec::Conditional);
        take();
        return value;
      }
      default: return valueOf(next).value_or(0);
    }
  }

  int64_t readBinary(int weakest) {
    int64_t left = readOperand();
    while (!rest_.empty()) {
      const tok::TokenKind operation = rest_.front().kind;
      const prec::Level level = clang::getBinOpPrecedence(operation, true, true);
      if (level < weakest) break;
      take();
      if (operation == tok::question) {
        const int64_t ifTrue = readBinary(level);
        take();
        const int64_t ifFalse = readBinary(level);
        left = left ? ifTrue : ifFalse;
      } else {
        left = apply(operation, left, readBinary(level + 1));
      }
    }
    return left;
  }

  static int64_t apply(tok::TokenKind operation, int64_t left, int64_t right) {
    const auto bits = static_cast<uint64_t>(left);
    switch (operation) {
      case tok::pipepipe: return left || right;
      case tok::ampamp: return left && right;
      case tok::equalequal: return left == right;
      case tok::exclaimequal: return left != right;
      case tok::less: return left < right;
      case tok::lessequal: return left <= right;
      case tok::greater: return left > right;
      case tok::greaterequal: return left >= right;
      case tok::pipe: return left | right;
      case tok::amp: return left & right;
      case tok::caret: return left ^ right;
      case tok::plus: return static_cast<int64_t>(bits + right);
      case tok::minus: return static_cast<int64_t>(bits - right);
      case tok::star: return static_cast<int64_t>(bits * right);
      case tok::lessless: return static_cast<int64_t>(bits << (right & 63));
      case tok::greatergreater: return left >> (right & 63);
      case tok::slash: return right > 0 ? left / right : 0;
      case tok::percent: return right > 0 ? left % right : 0;
      default: return 0;
    }
  }

  MacroTable macros_;
  bool callResult_;
  int budget_ = kMostLexemes;
  llvm::SmallVector<StringRef> open_;  ///< The macros that are being expanded.
  llvm::SmallVector<Lexeme, 32> expanded_;
  Lexemes rest_;
};

}  // namespace

Macro readMacro(const Lexeme& name, Lexemes rest) {
  Macro macro;
  macro.takesArguments = !rest.empty() && rest.front().is(tok::l_paren) &&
                         rest.front().text.begin() == name.text.end();
  if (macro.takesArguments)
    for (const Lexemes parameter : takeArguments(rest))
      if (!parameter.empty()) macro.parameters.push_back(parameter.front().text);
  macro.body = rest.vec();
  return macro;
}

std::optional<int64_t> valueOf(const Lexeme& lexeme) {
  uint64_t value = 0;
  if (!lexeme.is(tok::numeric_constant) || lexeme.text.rtrim("uUlL").getAsInteger(0, value))
    return std::nullopt;
  return std::min<uint64_t>(value, INT64_MAX);
}

bool holds(Lexemes condition, MacroTable macros, bool callResult) {
  return Evaluator(macros, callResult).run(condition);
}

}  // namespace widthlint
