#include "checks/repair/Macros.h"

#include "checks/config/FileKinds.h"
#include "checks/frontend/clang/Unit.h"
#include "checks/repair/Syntax.h"

namespace widthlint::repair {

using namespace clang;
using llvm::StringRef;

namespace {

/// A loop's head or an index fits. A longer macro is there to save its users the text.
constexpr size_t kMostTokens = 48;

/// The line around `offset`, with those that backslashes join to it.
Extent logicalLineAt(StringRef text, size_t offset) {
  const auto isJoined = [&](size_t end) {
    return text.take_front(end).rtrim('\r').ends_with("\\");
  };
  size_t begin = text.rfind('\n', offset);
  while (begin != StringRef::npos && isJoined(begin)) begin = text.rfind('\n', begin);
  size_t end = text.find('\n', offset);
  while (end != StringRef::npos && isJoined(end)) end = text.find('\n', end + 1);
  return {static_cast<unsigned>(begin + 1), static_cast<unsigned>(std::min(end, text.size()))};
}

unsigned endOf(const RawToken& token) { return token.offset + token.text.size(); }

}  // namespace

std::vector<RawToken> rawTokensOf(StringRef code, const LangOptions& language) {
  Lexer lexer(SourceLocation(), language, code.begin(), code.begin(), code.end());
  std::vector<RawToken> tokens;
  bool isInDirective = false;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    if (token.isAtStartOfLine()) isInDirective = token.is(tok::hash);
    StringRef text(lexer.getBufferLocation() - token.getLength(), token.getLength());
    // A token takes along the line continuation just before it.
    if (text.starts_with('\\')) text = text.drop_front().ltrim();
    tokens.push_back({text, static_cast<unsigned>(text.data() - code.data()),
                      token.is(tok::raw_identifier), isInDirective});
  }
  return tokens;
}

bool isHeader(FileID file, const SourceManager& sources) {
  return file != sources.getMainFileID() ||
         !isUnitFile(sources.getFilename(sources.getLocForStartOfFile(file)));
}

std::optional<Macro> Macros::read(SourceLocation body) const {
  if (!body.isFileID() || origins_.isThirdParty(body)) return std::nullopt;
  const auto [file, start] = sources_.getDecomposedLoc(body);
  if (!isHeader(file, sources_)) return std::nullopt;
  const StringRef text = sources_.getBufferData(file);
  const Extent line = logicalLineAt(text, start);
  const std::string definition = text.slice(line.begin, line.end).str();
  const std::vector<RawToken> tokens = rawTokensOf(definition, context_.getLangOpts());
  constexpr size_t kHead = 3;  // "#", "define" and the name.
  if (tokens.size() <= kHead || tokens.size() > kMostTokens) return std::nullopt;
  // Another branch of an `#if` may define it in another way.
  const std::string head = ("define " + tokens[2].text).str();
  if (text.count(head + "(") + text.count(head + " ") > 1) return std::nullopt;
  Macro macro{{start, line.begin + endOf(tokens.back())}};
  for (const RawToken& token : llvm::drop_begin(tokens, kHead)) {
    if (llvm::is_contained({"#", "##", "..."}, token.text)) return std::nullopt;
    if (token.isWord && line.begin + token.offset < start)
      macro.parameters.push_back(token.text.str());
  }
  return macro;
}

const Macro* Macros::inlinedAt(SourceLocation token) const {
  const SrcMgr::ExpansionInfo& use =
      sources_.getSLocEntry(sources_.getFileID(token)).getExpansion();
  SourceLocation name = use.getExpansionLocStart();
  while (sources_.isMacroArgExpansion(name)) name = sources_.getImmediateSpellingLoc(name);
  if (name.isMacroID()) return nullptr;
  const auto [entry, isNew] = byBody_.try_emplace(use.getSpellingLoc());
  if (isNew) entry->second = read(use.getSpellingLoc());
  return entry->second ? &*entry->second : nullptr;
}

TokenId Macros::tokenIdOf(SourceLocation token) const {
  while (sources_.isMacroArgExpansion(token)) token = sources_.getImmediateSpellingLoc(token);
  if (token.isFileID()) return token.getRawEncoding();
  // Each expansion pastes its own tokens.
  const SourceLocation spelling = sources_.getSpellingLoc(token);
  if (!inlinedAt(token)) return spelling.getRawEncoding();
  const SourceLocation name = sources_.getImmediateExpansionRange(token).getBegin();
  return TokenId{sources_.getSpellingLoc(name).getRawEncoding()} << 32 | spelling.getRawEncoding();
}

TokenId Macros::tokenIdOf(const Decl* declaration) const {
  const auto written = [](const FunctionDecl* function) {
    function = patternOf(function);
    return function->getDefinition() ? function->getDefinition() : function->getFirstDecl();
  };
  if (const auto* function = dyn_cast<FunctionDecl>(declaration))
    return tokenIdOf(written(function)->getLocation());
  if (const auto* parameter = dyn_cast<ParmVarDecl>(declaration)) {
    const auto* function = dyn_cast<FunctionDecl>(parameter->getDeclContext());
    const unsigned index = parameter->getFunctionScopeIndex();
    if (function && written(function)->getNumParams() == function->getNumParams() &&
        index < function->getNumParams())
      declaration = written(function)->getParamDecl(index);
    return tokenIdOf(declaration->getLocation());
  }
  return tokenIdOf(declaration->getCanonicalDecl()->getLocation());
}

Place Macros::placeOf(const Expr* expression) const {
  // In a macro, two operations may begin and end with the same arguments.
  if (asOperation(expression)) return {tokenIdOf(expression->getExprLoc()), 0};
  return {tokenIdOf(expression->getBeginLoc()), tokenIdOf(expression->getEndLoc())};
}

bool Macros::declaresItself(const Expr* expression) const {
  const auto* name = dyn_cast<DeclRefExpr>(expression);
  return name && tokenIdOf(name->getDecl()) == tokenIdOf(name->getBeginLoc());
}

std::vector<Extent> Macros::argumentsIn(FileID file, Extent use) const {
  const std::string text = sources_.getBufferData(file).slice(use.begin, use.end).str();
  std::vector<Extent> arguments;
  int depth = 0;
  bool startsArgument = true;
  for (const RawToken& token : rawTokensOf(text, context_.getLangOpts())) {
    depth -= token.text == ")";
    if (depth == 1 && token.text == ",") {
      startsArgument = true;
    } else if (depth > 0) {
      if (std::exchange(startsArgument, false)) arguments.push_back({use.begin + token.offset});
      arguments.back().end = use.begin + endOf(token);
    }
    depth += token.text == "(";
  }
  return arguments;
}

std::string Macros::expand(const Macro& macro, const std::string& body,
                           llvm::ArrayRef<std::string> arguments) const {
  std::string text;
  unsigned at = 0;
  for (const RawToken& token : rawTokensOf(body, context_.getLangOpts())) {
    if (token.offset != at) text += ' ';
    const auto parameter = llvm::find(macro.parameters, token.text);
    text += parameter == macro.parameters.end() ? token.text.str()
                                                : arguments[parameter - macro.parameters.begin()];
    at = endOf(token);
  }
  return text;
}

}  // namespace widthlint::repair
