#include "checks/frontend/clang/Origins.h"

#include "checks/model/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace widthlint {

using namespace clang;

namespace {

/// Messages and traces quote this text, so a long expression is shortened.
constexpr size_t kMostLetters = 240;

SourceRange rangeOf(const Decl* declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
    const SourceLocation result = function->getReturnTypeSourceRange().getBegin();
    const bool precedesName = result.isValid() && result < function->getLocation();
    if (result.isValid() && !precedesName) return function->getReturnTypeSourceRange();
    return {precedesName ? result : function->getLocation(), function->getLocation()};
  }
  SourceRange range = declaration->getSourceRange();
  if (const auto* variable = dyn_cast<VarDecl>(declaration);
      variable && variable->isCXXForRangeDecl())
    range.setEnd(variable->getLocation());
  return range;
}

/// The project's alias through which a declaration or cast gets its type.
const TypedefNameDecl* aliasOf(const AstOrigins::Node& node) {
  QualType type;
  if (const auto* function = dyn_cast_or_null<FunctionDecl>(node.declaration))
    type = function->getReturnType();
  else if (const auto* value = dyn_cast_or_null<ValueDecl>(node.declaration))
    type = value->getType();
  if (type.isNull() || type->getContainedAutoType()) return nullptr;
  const auto* alias = type->getAs<TypedefType>();
  return alias ? alias->getDecl() : nullptr;
}

/// A lambda goes by the function that contains it.
const FunctionDecl* namedFunction(const DeclContext* context) {
  for (; context; context = context->getParent()) {
    const auto* method = dyn_cast<CXXMethodDecl>(context);
    if (isa<FunctionDecl>(context) && !(method && method->getParent()->isLambda()))
      return cast<FunctionDecl>(context);
  }
  return nullptr;
}

}  // namespace

std::string qualifiedNameOf(const NamedDecl* declaration) {
  const auto plainName = [](const NamedDecl* named) {
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(named))
      named = constructor->getParent();
    return named->getNameAsString();
  };
  std::string name = plainName(declaration);
  for (const DeclContext* scope = declaration->getDeclContext(); scope; scope = scope->getParent())
    if (const auto* named = dyn_cast<NamedDecl>(scope);
        named && named->getIdentifier() && !scope->isInlineNamespace())
      name.insert(0, plainName(named) + "::");
  return name;
}

OriginId AstOrigins::intern(const void* key, Node node) {
  const auto [entry, isNew] = ids_.try_emplace(key, nodes_.size());
  if (isNew) nodes_.push_back(node);
  return entry->second;
}

OriginId AstOrigins::of(const Stmt* statement, const FunctionDecl* function) {
  if (!statement || statement->getBeginLoc().isInvalid()) return kNoOrigin;
  return intern(statement, {statement, nullptr, function});
}

OriginId AstOrigins::of(const Decl* declaration) {
  if (!declaration || declaration->getLocation().isInvalid()) return kNoOrigin;
  const auto* function = dyn_cast<FunctionDecl>(declaration);
  if (!function) function = dyn_cast<FunctionDecl>(declaration->getDeclContext());
  return intern(declaration, {nullptr, declaration, function});
}

bool AstOrigins::isThirdParty(SourceLocation location) const {
  if (location.isInvalid()) return true;
  location = sources_.getFileLoc(location);
  return sources_.isInSystemHeader(location) ||
         !sources_.getFileEntryRefForID(sources_.getFileID(location));
}

CharSourceRange AstOrigins::inFile(SourceRange range) const {
  if (range.getEnd().isInvalid()) range.setEnd(range.getBegin());
  // Text inside a macro's argument, such as a dispatched lambda, is where it was written.
  while (sources_.isMacroArgExpansion(range.getBegin()) &&
         sources_.isMacroArgExpansion(range.getEnd()) &&
         sources_.getImmediateExpansionRange(range.getBegin()).getBegin() ==
             sources_.getImmediateExpansionRange(range.getEnd()).getBegin())
    range = {sources_.getImmediateSpellingLoc(range.getBegin()),
             sources_.getImmediateSpellingLoc(range.getEnd())};
  const auto tokens = CharSourceRange::getTokenRange(range);
  if (const auto exact = Lexer::makeFileCharRange(tokens, sources_, context_.getLangOpts());
      exact.isValid())
    return exact;
  const auto leave = [&](SourceLocation location, bool atEnd) {
    while (location.isMacroID()) {
      const CharSourceRange use = sources_.getImmediateExpansionRange(location);
      if (sources_.isMacroArgExpansion(location))
        location = sources_.getImmediateSpellingLoc(location);
      else
        location = atEnd ? use.getEnd() : use.getBegin();
    }
    return location;
  };
  SourceLocation begin = leave(range.getBegin(), false);
  SourceLocation end = leave(range.getEnd(), true);
  if (!sources_.isWrittenInSameFile(begin, end) || end < begin) end = begin;
  return Lexer::getAsCharRange(SourceRange(begin, end), sources_, context_.getLangOpts());
}

/// Invalid unless the range starts and ends in the body of one of the project's macros.
CharSourceRange AstOrigins::inMacroBody(SourceRange range) const {
  const auto spelling = [&](SourceLocation location) { return sources_.getSpellingLoc(location); };
  for (int level = 0; level < 2; ++level) {
    const SourceLocation begin = spelling(range.getBegin());
    const SourceLocation end = spelling(range.getEnd());
    const bool inBody =
        range.getBegin().isMacroID() && begin != sources_.getFileLoc(range.getBegin());
    constexpr unsigned kMostLines = 3;
    if (inBody && sources_.getFileID(range.getBegin()) == sources_.getFileID(range.getEnd()) &&
        !isThirdParty(begin) && sources_.isWrittenInSameFile(begin, end) && !(end < begin) &&
        sources_.getSpellingLineNumber(end) - sources_.getSpellingLineNumber(begin) <= kMostLines)
      return Lexer::getAsCharRange(SourceRange(begin, end), sources_, context_.getLangOpts());
    // An end that is an argument stands where the body names its parameter.
    const auto inCaller = [&](SourceLocation location) {
      return sources_.isMacroArgExpansion(location)
                 ? sources_.getImmediateExpansionRange(location).getBegin()
                 : location;
    };
    const SourceRange outer{inCaller(range.getBegin()), inCaller(range.getEnd())};
    if (outer.getBegin() == outer.getEnd()) break;
    range = outer;
  }
  return {};
}

std::string AstOrigins::textOf(CharSourceRange range) const {
  std::string text;
  bool inString = false;
  const llvm::StringRef source = Lexer::getSourceText(range, sources_, context_.getLangOpts());
  for (size_t at = 0; at < source.size(); ++at) {
    const char letter = source[at];
    if (text.size() >= kMostLetters && (letter & 0xC0) != 0x80) return text + "...";
    const bool continuesLine =
        letter == '\\' && source.substr(at + 1).ltrim('\r').starts_with('\n');
    const llvm::StringRef rest = source.substr(at);
    const bool isComment = !inString && (rest.starts_with("//") || rest.starts_with("/*"));
    if (isComment)
      at += std::min(rest[1] == '/' ? rest.find_first_of("\r\n") : rest.find("*/", 2) + 1,
                     rest.size());
    if (letter == '"' && !text.ends_with('\\')) inString = !inString;
    if (!llvm::isSpace(letter) && !continuesLine && !isComment)
      text += letter;
    else if (!text.ends_with(' '))
      text += ' ';
  }
  return text;
}

std::string AstOrigins::textOf(SourceRange range) const {
  if (range.getBegin().isInvalid()) return {};
  const CharSourceRange body = range.getEnd().isValid() ? inMacroBody(range) : CharSourceRange();
  return textOf(body.isValid() ? body : inFile(range));
}

std::string AstOrigins::spell(const Expr* expression) const {
  const SourceRange range = expression->getSourceRange();
  if (range.isInvalid() || (range.getBegin().isFileID() && range.getEnd().isFileID()) ||
      inMacroBody(range).isValid() ||
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(range), sources_,
                               context_.getLangOpts())
          .isValid())
    return textOf(range);
  std::string text;
  llvm::raw_string_ostream out(text);
  expression->printPretty(out, nullptr, context_.getPrintingPolicy(), 0, " ");
  return shortened(text, kMostLetters);
}

Site AstOrigins::siteOf(CharSourceRange range) const {
  const SourceLocation begin = range.getBegin();
  const SourceLocation end = range.getEnd().isValid() ? range.getEnd() : begin;
  llvm::SmallString<256> path = sources_.getFilename(begin);
  sources_.getFileManager().makeAbsolutePath(path);
  llvm::sys::path::remove_dots(path, true);
  return {path.str().str(), sources_.getSpellingLineNumber(begin),
          sources_.getSpellingColumnNumber(begin), sources_.getSpellingLineNumber(end),
          sources_.getSpellingColumnNumber(end)};
}

Origin AstOrigins::describe(OriginId id) const {
  if (id == kNoOrigin) return {.thirdParty = true};
  if (const auto known = described_.find(id); known != described_.end()) return known->second;
  const Node& node = nodes_[id];
  SourceRange range = node.statement ? node.statement->getSourceRange() : rangeOf(node.declaration);
  if (range.getBegin().isInvalid()) range = node.declaration->getLocation();
  const CharSourceRange written = inFile(range);
  Origin origin{siteOf(written), textOf(range)};
  // In a template, the parentheses of `T x(a, b)` have no type.
  if (const auto* test = dyn_cast_or_null<Expr>(node.statement);
      test && !test->getType().isNull() && test->getType()->isBooleanType())
    origin.text = spell(test);
  origin.thirdParty = isThirdParty(written.getBegin());
  if (const FunctionDecl* function = namedFunction(node.function))
    origin.function = function->getNameAsString();

  CharSourceRange definition = range.getEnd().isValid() ? inMacroBody(range) : CharSourceRange();
  if (const TypedefNameDecl* alias = aliasOf(node); alias && !isThirdParty(alias->getLocation()))
    definition = inFile(alias->getSourceRange());
  if (definition.isValid()) {
    origin.definition = siteOf(definition);
    origin.definitionText = textOf(definition);
  }
  return described_[id] = origin;
}

}  // namespace widthlint
