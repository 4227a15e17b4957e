#include "driver/parse/SourceTokens.h"

#include "checks/config/Words.h"
#include "clang/Basic/LangOptions.h"
#include "driver/parse/branches/Lexemes.h"
#include "llvm/TargetParser/Triple.h"

namespace widthlint {
namespace {

using llvm::StringRef;

/// Counts lines as compilers do, for tokens that come in order.
class LineCounter {
 public:
  explicit LineCounter(StringRef text) : at_(text.begin()) {}

  unsigned lineOf(StringRef token) {
    for (; at_ < token.begin(); ++at_) line_ += *at_ == '\n' || (*at_ == '\r' && at_[1] != '\n');
    return line_;
  }

 private:
  const char* at_;
  unsigned line_ = 1;
};

size_t lengthOfString(StringRef text) {
  const bool isLong = text.starts_with("'''") || text.starts_with(R"(""")");
  const StringRef quote = text.take_front(isLong ? 3 : 1);
  for (size_t at = quote.size(); at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text.substr(at).starts_with(quote)) return at + quote.size();
    if (!isLong && text[at] == '\n') return at;
  }
  return text.size();
}

bool isPythonLetter(char letter) { return isWordLetter(letter) || !llvm::isASCII(letter); }

size_t lengthOfPythonToken(StringRef text) {
  if (text.front() == '"' || text.front() == '\'') return lengthOfString(text);
  if (isPythonLetter(text.front())) return text.take_while(isPythonLetter).size();
  const bool isOperator = StringRef("=!<>+-*/%&|^:@").contains(text.front());
  const bool isPair = isOperator && text.size() > 1 && (text[1] == '=' || text[1] == text[0]);
  return isPair ? 2 : 1;
}

}  // namespace

std::vector<SourceToken> tokensOfC(StringRef text) {
  static const clang::LangOptions kLanguage = [] {
    clang::LangOptions language;
    std::vector<std::string> includes;
    clang::LangOptions::setLangDefaults(language, clang::Language::CXX, llvm::Triple(), includes,
                                        clang::LangStandard::lang_gnucxx20);
    return language;
  }();
  LineCounter lines(text);
  const std::vector<Lexeme> lexemes = splitIntoLexemes(text, kLanguage);
  std::vector<SourceToken> tokens;
  tokens.reserve(lexemes.size());
  for (const Lexeme& lexeme : lexemes)
    tokens.push_back(
        {lexeme.text, lines.lineOf(lexeme.text), lexeme.is(tok::identifier), lexeme.startsLine});
  return tokens;
}

std::vector<std::vector<SourceToken>> takeDirectives(std::vector<SourceToken>& tokens) {
  std::vector<std::vector<SourceToken>> directives;
  bool isInDirective = false;
  for (const SourceToken& token : std::exchange(tokens, {})) {
    if (token.startsLine) isInDirective = token.text == "#";
    if (token.startsLine && isInDirective)
      directives.emplace_back();
    else
      (isInDirective ? directives.back() : tokens).push_back(token);
  }
  return directives;
}

std::vector<SourceToken> tokensOfPython(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  LineCounter lines(text);
  std::vector<SourceToken> tokens;
  const char* lineStart = text.begin();  // Null once the line has a token.
  int depth = 0;
  while (!text.empty()) {
    if (text.consume_front("\\\n") || text.consume_front("\\\r\n")) continue;
    if (text.front() == '#') {
      text = text.substr(text.find_first_of("\r\n"));
    } else if (llvm::isSpace(text.front())) {
      if (depth <= 0 && (text.front() == '\n' || text.front() == '\r'))
        lineStart = text.begin() + 1;
      text = text.drop_front();
    } else {
      const StringRef token = text.take_front(lengthOfPythonToken(text));
      const char first = token.front();
      if (StringRef("([{").contains(first)) ++depth;
      if (StringRef(")]}").contains(first)) --depth;
      tokens.push_back({token, lines.lineOf(token), isPythonLetter(first) && !llvm::isDigit(first),
                        lineStart != nullptr,
                        lineStart ? static_cast<unsigned>(token.begin() - lineStart) : 0});
      lineStart = nullptr;
      text = text.drop_front(token.size());
    }
  }
  return tokens;
}

}  // namespace widthlint
