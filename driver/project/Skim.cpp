#include "driver/project/Skim.h"

#include "checks/config/Lines.h"
#include "checks/config/Words.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;
using Statements = std::vector<std::vector<std::string>>;

/// A prototype has a type and a name before its parameters, and a macro's use has only a name.
bool isPrototype(const std::vector<std::string>& tokens) {
  const auto open = llvm::find(tokens, "(");
  return open - tokens.begin() >= 2 && open != tokens.end() && tokens.back() == ")" &&
         llvm::count(tokens, "(") == 1 && llvm::any_of(open[-1], llvm::isLower) &&
         !llvm::is_contained(tokens, "template") && !llvm::is_contained(tokens, "extern");
}

/// The tokens up to each semicolon, with literals and operators split into single characters.
/// Nothing if there is a brace outside the comments and directives.
std::optional<Statements> skim(StringRef text) {
  Statements statements(1);
  const std::string code = withoutComments(text);
  for (StringRef line : splitLines(code)) {
    line = line.trim();
    if (line.starts_with('#')) continue;
    if (line.contains('{')) return std::nullopt;
    while (!line.empty()) {
      const StringRef token =
          line.take_front(std::max<size_t>(line.take_while(isWordLetter).size(), 1));
      if (token == ";")
        statements.emplace_back();
      else
        statements.back().push_back(token.str());
      line = line.drop_front(token.size()).ltrim();
    }
  }
  std::erase_if(statements, [](const auto& tokens) { return tokens.empty(); });
  return statements;
}

}  // namespace

std::string withoutComments(StringRef text) {
  std::string code;
  text.consume_front("\xEF\xBB\xBF");
  for (bool inString = false; !text.empty();) {
    if (text.consume_front("\\\n") || text.consume_front("\\\r\n")) continue;
    if (!inString && text.starts_with("//")) {
      text = text.drop_until([](char letter) { return letter == '\n' || letter == '\r'; });
    } else if (!inString && text.consume_front("/*")) {
      text = text.split("*/").second;
      code += ' ';
    } else {
      inString = text.front() != '\n' && inString != (text.front() == '"');
      code += text.front();
      text = text.drop_front();
    }
  }
  return code;
}

bool definesNoFunction(StringRef text) {
  const std::optional<Statements> statements = skim(text);
  return statements && llvm::all_of(*statements, isPrototype);
}

}  // namespace widthlint
