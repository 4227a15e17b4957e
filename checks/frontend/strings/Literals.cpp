#include "checks/frontend/strings/Literals.h"

#include "checks/config/Words.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint::strings {
namespace {

using llvm::StringRef;

// These stand in a mirror while it is made.
constexpr char kEscapedBreak =
    '\1';                          ///< `\n`, which ends a line of the kernel but not of the file.
constexpr char kHostBreak = '\2';  ///< The reverse.
constexpr char kHole = '\3';

/// The offset of `quote`, or of the end of the line or the text if it is not closed.
size_t findClosing(StringRef source, size_t at, StringRef quote) {
  for (; at < source.size() && !source.substr(at).starts_with(quote); ++at) {
    if (source[at] == '\n' && quote.size() == 1) break;
    if (source[at] == '\\') at += source.substr(at + 1).starts_with("\r\n") ? 2 : 1;
  }
  return std::min(at, source.size());
}

size_t after(StringRef source, size_t at, StringRef end) {
  return std::min(source.find(end, at), source.size() - end.size()) + end.size();
}

/// The length of the placeholder at the front, or 0.
size_t placeholderAt(StringRef text, Literal::Format format) {
  const auto upTo = [&](char last) {
    const size_t end = text.find_first_of("\n{})", text.starts_with("${") ? 2 : 1);
    return end != StringRef::npos && text[end] == last ? end + 1 : 0;
  };
  const auto wordAt = [&](size_t at) { return text.substr(at).take_while(isWordLetter).size(); };
  if (text.starts_with("${")) return upTo('}');
  if (text.starts_with('$') && wordAt(1) > 0) return 1 + wordAt(1);
  if (text.starts_with("%(") && text.substr(2 + wordAt(2)).starts_with(")s")) return wordAt(2) + 4;
  if (format == Literal::Format::Percent && text.starts_with('%') && text.size() > 1)
    return text[1] == '(' && upTo(')') ? upTo(')') + 1 : llvm::isAlpha(text[1]) ? 2 : 0;
  // A helper replaces `{0}` as text. C has it only as an initializer, after which something ends.
  if (text.size() > 3 && text[0] == '{' && llvm::isDigit(text[1]) && text[2] == '}' &&
      text.drop_front(3).ltrim().find_first_of(";,}") != 0)
    return 3;
  if (format != Literal::Format::Braces || !text.starts_with('{')) return 0;
  const size_t end = text.find_first_of("}\n");
  return end != StringRef::npos && text[end] == '}' ? end + 1 : 0;
}

class Reflection {
 public:
  Reflection(StringRef source, size_t size) : source_(source), text_(mirror_.text) {
    for (const char letter : source.take_front(size))
      text_ += letter == '\n' ? kHostBreak : letter == '\r' ? letter : ' ';
  }

  void copy(const Literal& literal) {
    if (literal.followsHole) text_[literal.begin - 1] = kHole;
    for (size_t at = literal.begin; at < literal.end;) {
      const StringRef rest = source_.slice(at, literal.end);
      const bool isDoubled =
          literal.format == Literal::Format::Braces
              ? rest.starts_with("{{") || rest.starts_with("}}")
              : literal.format == Literal::Format::Percent && rest.starts_with("%%");
      const size_t placeholder = isDoubled ? 0 : placeholderAt(rest, literal.format);
      if (placeholder != 0) {
        fill(at, placeholder, literal);
        at += placeholder;
      } else if (rest.size() > 1 && rest[0] == '\\' && !literal.isRaw) {
        at += unescape(at);
      } else {
        text_[at] = rest[0];
        at += isDoubled ? 2 : 1;
      }
    }
  }

  Mirror finish() && {
    for (size_t at = 0; at < text_.size();) at = readLine(at);
    mirror_.isWhole &= depth_ == 0;
    std::ranges::replace(text_, kHostBreak, '\n');
    std::ranges::replace(text_, kEscapedBreak, ' ');
    return std::move(mirror_);
  }

 private:
  void fill(size_t at, size_t length, const Literal& literal) {
    const StringRef before = source_.slice(literal.begin, at).rtrim(" \t");
    const StringRef behind = source_.slice(at + length, literal.end).ltrim(" \t;\r");
    const bool standsAlone =
        (before.empty() || before.ends_with('\n')) && (behind.empty() || behind.starts_with('\n'));
    if (standsAlone) {
      text_[at] = kHole;
      return;
    }
    for (size_t index = at; index < at + length; ++index)
      text_[index] = isWordLetter(source_[index]) ? source_[index] : '_';
  }

  size_t unescape(size_t at) {
    const char letter = source_[at + 1];
    if (letter == '\n' || letter == '\r') return source_.substr(at + 1).starts_with("\r\n") ? 3 : 2;
    if (letter == 'n') text_[at] = kEscapedBreak;
    // The blank goes outside the kernel's own string.
    if (letter == '"' || letter == '\'') text_[at + ((isQuoted_ = !isQuoted_) ? 1 : 0)] = letter;
    if (letter == '\\') text_[at] = letter;
    return 2;
  }

  /// Makes one line of the kernel mean the same in the lines of the file. Gives the next one.
  size_t readLine(size_t start) {
    const StringRef all = text_;
    const size_t end = std::min(all.find_first_of({"\n\1"}, start), all.size());
    const bool isDirective = !inComment_ && all.slice(start, end).ltrim(" \t\r\2").starts_with('#');
    const bool isEscaped = end == all.size() || all[end] == kEscapedBreak;
    if (isDirective) joinDirective(all.find('#', start), end, isEscaped);
    bool inString = false;
    for (size_t at = start; at < end; ++at) {
      const StringRef rest = all.slice(at, end);
      if (rest[0] == kHole) {
        mirror_.hasHoles = true;
        mirror_.isWhole &= depth_ == 0 || inComment_;
        text_[at] = ' ';
      } else if (inComment_ || (!inString && rest.starts_with("/*"))) {
        inComment_ = !rest.starts_with("*/");
      } else if (rest[0] == '"' || inString) {
        inString ^= rest[0] == '"';
        at += rest[0] == '\\';
      } else if (rest.starts_with("//")) {
        for (const bool isCut = isEscaped || rest.contains(kHostBreak); at < end; ++at)
          if (text_[at] == kHole || (isCut && text_[at] != kHostBreak)) text_[at] = ' ';
      } else {
        depth_ += static_cast<int>(rest[0] == '{') - static_cast<int>(rest[0] == '}');
      }
    }
    return end + 1;
  }

  void joinDirective(size_t hash, size_t end, bool isEscaped) {
    const StringRef all = text_;
    const StringRef before = all.take_front(hash).rtrim(" \t\r\1\3");
    const StringRef behind = all.substr(end).ltrim(" \t\r\1");
    const auto isBreak = [](StringRef letter) { return letter.find_first_not_of("\n\2") != 0; };
    mirror_.isWhole &= isBreak(before.take_back()) && (!isEscaped || isBreak(behind.take_front()));
    for (size_t at = hash; at < end; ++at)
      if (const size_t last = at - (all[at - 1] == '\r' ? 2 : 1);
          all[at] == kHostBreak && all[last] == ' ')
        text_[last] = '\\';
  }

  StringRef source_;
  Mirror mirror_;
  std::string& text_;
  bool isQuoted_ = false;
  bool inComment_ = false;
  int depth_ = 0;
};

}  // namespace

std::vector<Literals> literalsOfC(StringRef source) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, source.begin(), source.begin(), source.end());
  std::vector<Literals> runs;
  bool isOpen = false;
  bool isList = false;
  clang::Token last{};
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);
       last = token) {
    if (!clang::tok::isStringLiteral(token.getKind())) {
      isOpen &= isList && token.is(clang::tok::comma);
      continue;
    }
    const StringRef text(token.getLiteralData(), token.getLength());
    const size_t start = text.begin() - source.begin();
    Literal literal{start + text.find('"') + 1, start + text.rfind('"')};
    if (text.split('"').first.ends_with('R')) {
      const size_t delimiter = literal.in(source).find('(') + 1;
      literal = {literal.begin + delimiter, literal.end - delimiter, true, true};
    }
    if (!std::exchange(isOpen, true)) {
      runs.emplace_back();
      isList = last.is(clang::tok::l_brace);
    }
    runs.back().push_back(literal);
  }
  return runs;
}

Literals literalsOfPython(StringRef source, size_t begin, size_t end) {
  Literals literals;
  source = source.take_front(end);
  for (size_t at = begin; (at = source.find_first_not_of(" \t\r\n\\", at)) < end;) {
    if (source[at] == '#') {
      at = after(source, at, "\n");
      continue;
    }
    const StringRef prefix = source.substr(at).take_while(llvm::isAlpha);
    const StringRef rest = source.substr(at + prefix.size());
    if (!rest.starts_with('"') && !rest.starts_with('\'')) return {};
    const StringRef quote = rest.take_front(rest.starts_with(std::string(3, rest[0])) ? 3 : 1);
    const size_t first = at + prefix.size() + quote.size();
    literals.push_back({.begin = first,
                        .end = findClosing(source, first, quote),
                        .isRaw = prefix.contains_insensitive('r'),
                        .isMultiline = quote.size() > 1,
                        .format = prefix.contains_insensitive('f') ? Literal::Format::Braces
                                                                   : Literal::Format::None});
    at = literals.back().end + quote.size();
  }
  return literals;
}

Mirror mirrorOf(StringRef source, llvm::ArrayRef<Literal> literals) {
  Reflection reflection(source, literals.empty() ? 0 : literals.back().end);
  for (const Literal& literal : literals) reflection.copy(literal);
  return std::move(reflection).finish();
}

}  // namespace widthlint::strings
