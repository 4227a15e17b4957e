// Tells from tokens alone whether code could hide a width bug. That decides whether a branch is
// worth a pass, and whether a dropped statement is a gap, so in doubt the answer is yes.

#include "driver/parse/branches/Lexemes.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;

bool isAmong(const Lexeme& lexeme, std::initializer_list<StringRef> words) {
  return llvm::is_contained(words, lexeme.text);
}

bool isValueName(const Lexeme& lexeme) {
  return lexeme.is(tok::identifier) && !namesIntegerType(lexeme) &&
         !isAmong(lexeme, {"true",     "false",        "nullptr",    "NULL",     "return",
                           "case",     "else",         "const",      "void",     "float",
                           "double",   "bool",         "char",       "auto",     "operator",
                           "volatile", "__restrict__", "__restrict", "__FILE__", "__LINE__"});
}

bool isInteger(const Lexeme& lexeme) {
  return lexeme.is(tok::numeric_constant) && !lexeme.text.contains('.');
}

bool mayBeInteger(const Lexeme& lexeme) { return isValueName(lexeme) || isInteger(lexeme); }

bool isArithmetic(const Lexeme& left, const Lexeme& operation, const Lexeme& right) {
  if (operation.is(tok::lesslessless, tok::plusplus, tok::minusminus)) return true;
  if (!mayBeInteger(left) && !left.is(tok::r_paren, tok::r_square)) return false;
  if (operation.is(tok::l_square)) return isValueName(right) || right.is(tok::l_paren);
  return operation.is(tok::star, tok::plus, tok::minus, tok::slash, tok::percent, tok::lessless,
                      tok::plusequal, tok::minusequal, tok::starequal, tok::lesslessequal) &&
         (mayBeInteger(right) || right.is(tok::l_paren)) && !(isInteger(left) && isInteger(right));
}

/// Whether the statement only prints, throws, or tells the compiler something.
bool usesNoValue(Lexemes statement) {
  const auto head = statement.take_until(
      [](const Lexeme& lexeme) { return !lexeme.is(tok::identifier, tok::coloncolon); });
  if (head.empty()) return false;
  return isAmong(head.front(), {"static_assert", "throw"}) || head.back().text.contains("UNUSED") ||
         isAmong(head.back(), {"printf", "fprintf", "puts", "cout", "cerr"});
}

}  // namespace

std::vector<Lexeme> splitIntoLexemes(StringRef text, const clang::LangOptions& language) {
  clang::Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  std::vector<Lexeme> lexemes;
  for (clang::Token token;;) {
    lexer.LexFromRawLexer(token);
    if (token.is(tok::eof)) return lexemes;
    StringRef spelling(lexer.getBufferLocation() - token.getLength(), token.getLength());
    if (token.needsCleaning()) spelling = spelling.trim("\\\r\n");
    lexemes.push_back({token.is(tok::raw_identifier) ? tok::identifier : token.getKind(), spelling,
                       token.isAtStartOfLine()});
  }
}

bool namesIntegerType(const Lexeme& lexeme) {
  StringRef name = lexeme.text;
  if (name.consume_back("_t"))
    return name.starts_with("int") || name.starts_with("uint") || name.ends_with("size") ||
           name == "ptrdiff";
  return isAmong(lexeme, {"int", "unsigned", "long", "short", "uint", "ulong", "ushort"});
}

bool namesWideType(const Lexeme& lexeme) {
  return isAmong(lexeme, {"long", "ulong", "int64_t", "uint64_t", "size_t", "ssize_t", "ptrdiff_t",
                          "intptr_t", "uintptr_t"});
}

bool holdsArithmetic(Lexemes code) {
  for (size_t at = 0; at < code.size(); ++at)
    if (isArithmetic(at > 0 ? code[at - 1] : Lexeme(), code[at],
                     at + 1 < code.size() ? code[at + 1] : Lexeme()))
      return true;
  return false;
}

bool mayBearOnIndices(Lexemes statement) {
  if (statement.empty() || statement.front().text == "static_assert") return false;
  if (usesNoValue(statement))
    return llvm::any_of(statement, [](const Lexeme& lexeme) { return lexeme.is(tok::l_square); }) &&
           holdsArithmetic(statement);
  if (holdsArithmetic(statement) || llvm::any_of(statement, namesIntegerType)) return true;
  if (statement.size() > 2 && statement[1].text == "void") return false;
  // What is assigned, returned or passed may be cut on the way, or be a size.
  const auto flow = statement.drop_until([](const Lexeme& lexeme) {
    return lexeme.is(tok::equal, tok::l_paren) || lexeme.text == "return";
  });
  if (flow.empty()) return false;
  return llvm::any_of(flow, [&](const Lexeme& lexeme) {
    return isValueName(lexeme) ||
           (isInteger(lexeme) && lexeme.text.size() > 1 && !flow.front().is(tok::l_paren));
  });
}

}  // namespace widthlint
