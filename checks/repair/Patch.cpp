#include "checks/repair/Patch.h"

#include "clang/Tooling/Inclusions/HeaderIncludes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace widthlint {

using namespace clang;
using llvm::StringRef;

namespace {

/// Whether the code, comments aside, has one of these words.
bool mentions(StringRef code, llvm::ArrayRef<StringRef> words, const LangOptions& language) {
  Lexer lexer(SourceLocation(), language, code.begin(), code.begin(), code.end());
  Token token;
  do {
    lexer.LexFromRawLexer(token);
    if (token.is(tok::raw_identifier) && llvm::is_contained(words, token.getRawIdentifier()))
      return true;
  } while (token.isNot(tok::eof));
  return false;
}

}  // namespace

bool bindsTightly(const Expr* expression) {
  expression = expression->IgnoreImplicit();
  const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(expression);
  return !isa<BinaryOperator, AbstractConditionalOperator>(expression) &&
         !(overloaded && overloaded->isInfixBinaryOp());
}

std::optional<Span> Patch::spanOf(SourceRange tokens) const {
  bool inMacroBody = false;
  while (tokens.isValid()) {
    const CharSourceRange written = Lexer::makeFileCharRange(CharSourceRange::getTokenRange(tokens),
                                                             sources_, context_.getLangOpts());
    if (written.isValid()) {
      if (origins_.isThirdParty(written.getBegin())) break;
      const auto [file, begin] = sources_.getDecomposedLoc(written.getBegin());
      const unsigned end = sources_.getFileOffset(written.getEnd());
      if (end <= begin) break;
      return Span{file, begin, end, inMacroBody};
    }
    const auto parameterFor = [&](SourceLocation location) {
      return sources_.isMacroArgExpansion(location)
                 ? sources_.getImmediateExpansionRange(location).getBegin()
                 : location;
    };
    const SourceRange outer{parameterFor(tokens.getBegin()), parameterFor(tokens.getEnd())};
    const bool isInOneArgument = outer.getBegin() == outer.getEnd() && outer != tokens;
    if (!isInOneArgument) {
      tokens = outer;
      if (tokens.getBegin().isFileID() ||
          sources_.getFileID(tokens.getBegin()) != sources_.getFileID(tokens.getEnd()))
        break;
      inMacroBody = true;
    }
    tokens = {sources_.getImmediateSpellingLoc(tokens.getBegin()),
              sources_.getImmediateSpellingLoc(tokens.getEnd())};
  }
  return std::nullopt;
}

StringRef Patch::originalText(const Span& span) const {
  return sources_.getBufferData(span.file).slice(span.begin, span.end);
}

bool Patch::isInHeader(SourceLocation location) const {
  const FileID file = sources_.getFileID(sources_.getFileLoc(location));
  const std::string path = pathOf(file);
  return file != sources_.getMainFileID() ||
         !llvm::is_contained({".cu", ".hip", ".cl", ".c", ".cc", ".cpp", ".cxx"},
                             llvm::sys::path::extension(path));
}

std::string Patch::pathOf(FileID file) const {
  llvm::SmallString<256> path = sources_.getFilename(sources_.getLocForStartOfFile(file));
  sources_.getFileManager().makeAbsolutePath(path);
  llvm::sys::path::remove_dots(path, true);
  return path.str().str();
}

std::string Patch::typeName(Width width, FileID file) {
  const bool isSigned = width == Width::Signed;
  if (context_.getLangOpts().OpenCL) return isSigned ? "long" : "ulong";
  return *typesNamed_[file].insert(isSigned ? "int64_t" : "uint64_t").first;
}

void Patch::replace(const Span& span, std::string text) {
  if (span.inMacroBody) markUnsafe("it edits a macro, which other code may use");
  std::map<unsigned, Change>& changes = changes_[span.file];
  const auto next = changes.lower_bound(span.begin);
  if (next != changes.end() && next->first == span.begin && next->second.end == span.end &&
      next->second.text == text)
    return;
  if ((next != changes.end() && next->first < std::max(span.end, span.begin + 1)) ||
      (next != changes.begin() && std::prev(next)->second.end > span.begin))
    return refuse();
  changes[span.begin] = {span.end, std::move(text)};
}

void Patch::retype(SourceRange type, Width width) {
  const std::optional<Span> span = spanOf(type);
  if (!span) return refuse();
  std::string text;
  for (const StringRef word : llvm::split(originalText(*span), ' '))
    if (llvm::is_contained({"const", "volatile", "static", "constexpr"}, word))
      text += word.str() + " ";
  replace(*span, text + typeName(width, span->file));
}

std::string Patch::takeText(const Span& span) {
  std::map<unsigned, Change>& changes = changes_[span.file];
  std::string text;
  unsigned at = span.begin;
  for (auto change = changes.lower_bound(span.begin);
       change != changes.end() && change->second.end <= span.end; change = changes.erase(change)) {
    text += originalText({span.file, at, change->first}).str() + change->second.text;
    at = change->second.end;
  }
  return text + originalText({span.file, at, span.end}).str();
}

void Patch::cast(const Expr* expression, Width width) {
  const std::optional<Span> span = spanOf(expression->getSourceRange());
  if (!span) return refuse();
  cast(expression, typeName(width, span->file));
}

void Patch::cast(const Expr* expression, const std::string& type) {
  const std::optional<Span> span = spanOf(expression->getSourceRange());
  if (!span) return refuse();
  const std::string text = takeText(*span);
  const std::string enclosed = isa<ParenExpr>(expression->IgnoreImplicit()) && text.starts_with('(')
                                   ? text
                                   : "(" + text + ")";
  if (context_.getLangOpts().CPlusPlus)
    replace(*span, "static_cast<" + type + ">" + enclosed);
  else
    replace(*span, "(" + type + ")" + (bindsTightly(expression) ? text : enclosed));
}

void Patch::unwrap(const Span& outer, const Span& inner) { replace(outer, takeText(inner)); }

void Patch::markUnsafe(std::string reason) {
  if (unsafeBecause_.empty()) unsafeBecause_ = std::move(reason);
}

/// Going by the text, not by what is declared, gives the same fix with any set of headers.
std::optional<Edit> Patch::includeFor(FileID file, const std::set<std::string>& types) const {
  const StringRef whole = sources_.getBufferData(file);
  if (llvm::all_of(types, [&](StringRef type) {
        return mentions(whole, {type, "cstdint", "stdint", "cinttypes", "inttypes"},
                        context_.getLangOpts());
      }))
    return std::nullopt;
  StringRef code = whole;
  code.consume_front("\xEF\xBB\xBF");
  const std::string path = pathOf(file);
  const bool mayBeC = !context_.getLangOpts().CPlusPlus || path.ends_with(".h");
  tooling::IncludeStyle style;
  style.IncludeCategories = {{"^<[a-z_]+>", 2, 0, false}, {"^<", 1, 0, false}, {".*", 3, 0, false}};
  const std::optional<tooling::Replacement> insertion =
      tooling::HeaderIncludes(path, code, style)
          .insert(mayBeC ? "stdint.h" : "cstdint", true, tooling::IncludeDirective::Include);
  if (!insertion) return std::nullopt;
  const unsigned at = whole.size() - code.size() + insertion->getOffset();
  return Edit{path, at, 0,
              llvm::join(llvm::split(insertion->getReplacementText(), '\n'), whole.detectEOL())};
}

std::optional<Fix> Patch::finish(Includes& includes) && {
  if (isRefused_ || changes_.empty()) return std::nullopt;
  for (const auto& [file, types] : typesNamed_) {
    const auto [known, isNew] = includes.try_emplace({file, types});
    if (isNew) known->second = includeFor(file, types);
    // The file may begin with the very type that changes.
    if (const std::optional<Edit>& line = known->second)
      changes_[file]
          .try_emplace(line->offset, Change{line->offset, ""})
          .first->second.text.insert(0, line->replacement);
  }
  Fix fix{.unsafeBecause = std::move(unsafeBecause_)};
  for (auto& [file, changes] : changes_)
    for (auto& [begin, change] : changes)
      fix.edits.push_back({pathOf(file), begin, change.end - begin, std::move(change.text)});
  std::ranges::sort(fix.edits);
  fix.edits.erase(llvm::unique(fix.edits), fix.edits.end());
  return fix;
}

}  // namespace widthlint
