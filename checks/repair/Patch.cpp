#include "checks/repair/Patch.h"

#include "checks/config/Words.h"
#include "checks/repair/Includes.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint::repair {

using namespace clang;
using llvm::StringRef;

namespace {

// The order of wraps that have the same span.
enum Layer { ExpansionLayer, UnwrappingLayer, CastLayer };

constexpr const char* kNotEditable = "a step is written by a library's macro, or by several macros";

}  // namespace

std::optional<Span> spanOf(SourceRange tokens, const Source& source) {
  const SourceManager& sources = source.sources;
  Span span;
  while (tokens.isValid()) {
    const CharSourceRange written = Lexer::makeFileCharRange(CharSourceRange::getTokenRange(tokens),
                                                             sources, source.context.getLangOpts());
    if (written.isValid()) {
      if (source.origins.isThirdParty(written.getBegin())) break;
      std::tie(span.file, span.begin) = sources.getDecomposedLoc(written.getBegin());
      span.end = sources.getFileOffset(written.getEnd());
      if (span.end <= span.begin) break;
      return span;
    }
    const auto parameterFor = [&](SourceLocation location) {
      return sources.isMacroArgExpansion(location)
                 ? sources.getImmediateExpansionRange(location).getBegin()
                 : location;
    };
    const SourceRange outer{parameterFor(tokens.getBegin()), parameterFor(tokens.getEnd())};
    const bool isInOneArgument = outer.getBegin() == outer.getEnd() && outer != tokens;
    if (!isInOneArgument) {
      tokens = outer;
      if (tokens.getBegin().isFileID() ||
          sources.getFileID(tokens.getBegin()) != sources.getFileID(tokens.getEnd()))
        break;
      span.inMacroBody = true;
      if (source.macros.inlinedAt(tokens.getBegin())) span.inlined = tokens.getBegin();
    }
    tokens = {sources.getImmediateSpellingLoc(tokens.getBegin()),
              sources.getImmediateSpellingLoc(tokens.getEnd())};
  }
  return std::nullopt;
}

StringRef textOf(const Span& span, const Source& source) {
  return source.sources.getBufferData(span.file).slice(span.begin, span.end);
}

Patch::Text Patch::keyOf(const Span& span) const {
  return {span.file, span.inlined.isValid() ? source_.macros.tokenIdOf(span.inlined) >> 32 : 0};
}

void Patch::noteMacro(const Span& span) {
  if (span.inlined.isInvalid()) {
    if (span.inMacroBody && isHeader(span.file, source_.sources))
      markUnsafe("it edits a macro, which other files may use");
    return;
  }
  const CharSourceRange use = source_.sources.getImmediateExpansionRange(span.inlined);
  const std::optional<Span> whole = spanOf(use.getAsRange(), source_);
  if (!whole || whole->inMacroBody) return refuse(kNotEditable);
  wraps_[{keyOf(*whole), whole->begin, whole->end, ExpansionLayer}] = {.span = *whole,
                                                                       .expansion = span.inlined};
}

void Patch::replace(const Span& span, std::string text) {
  noteMacro(span);
  std::map<unsigned, Change>& changes = changes_[keyOf(span)];
  const auto next = changes.lower_bound(span.begin);
  if (next != changes.end() && next->first == span.begin && next->second.end == span.end &&
      next->second.text == text)
    return;
  if ((next != changes.end() && next->first < std::max(span.end, span.begin + 1)) ||
      (next != changes.begin() && std::prev(next)->second.end > span.begin))
    return refuse("two uses of the same text need different edits");
  changes[span.begin] = {span.end, std::move(text)};
}

void Patch::retype(SourceRange type, const std::string& name) {
  const std::optional<Span> span = spanOf(type, source_);
  if (!span) return refuse(kNotEditable);
  std::string text;
  for (const StringRef word : llvm::split(textOf(*span, source_), ' '))
    if (llvm::is_contained({"const", "volatile", "static", "constexpr"}, word))
      text += word.str() + " ";
  replace(*span, text + name);
}

void Patch::cast(const Expr* expression, const std::string& type) {
  const std::optional<Span> span = spanOf(expression->getSourceRange(), source_);
  if (!span) return refuse(kNotEditable);
  noteMacro(*span);
  const bool isCxx = source_.context.getLangOpts().CPlusPlus;
  const bool isEnclosed =
      isa<ParenExpr>(expression->IgnoreImplicit()) && textOf(*span, source_).starts_with('(');
  // In `sizeof(x)` and `return(x)`, the parentheses must stay where they are.
  const bool followsWord =
      span->begin > 0 &&
      isWordLetter(textOf({span->file, span->begin - 1, span->begin}, source_).front());
  if (isEnclosed && followsWord)
    return cast(llvm::cast<ParenExpr>(expression->IgnoreImplicit())->getSubExpr(), type);
  const bool encloses = !isEnclosed && (isCxx || !bindsTightly(expression));
  const std::string conversion = isCxx ? "static_cast<" + type + ">" : "(" + type + ")";
  wraps_[{keyOf(*span), span->begin, span->end, CastLayer}] = {
      .span = *span,
      .prefix = (followsWord ? " " : "") + conversion + (encloses ? "(" : ""),
      .suffix = encloses ? ")" : ""};
}

void Patch::unwrap(const Span& outer, const Span& inner) {
  noteMacro(outer);
  wraps_[{keyOf(outer), outer.begin, outer.end, UnwrappingLayer}] = {outer, inner};
}

std::string Patch::takeText(const Span& span) {
  std::map<unsigned, Change>& changes = changes_[keyOf(span)];
  std::string text;
  unsigned at = span.begin;
  for (auto change = changes.lower_bound(span.begin);
       change != changes.end() && change->second.end <= span.end; change = changes.erase(change)) {
    text += textOf({span.file, at, change->first}, source_).str() + change->second.text;
    at = change->second.end;
  }
  return text + textOf({span.file, at, span.end}, source_).str();
}

void Patch::apply(const Wrap& wrap) {
  if (wrap.expansion.isInvalid())
    return replace(wrap.span, wrap.prefix + takeText(wrap.inner.value_or(wrap.span)) + wrap.suffix);
  const Macro& macro = *source_.macros.inlinedAt(wrap.expansion);
  std::vector<std::string> arguments;
  for (const auto [begin, end] :
       source_.macros.argumentsIn(wrap.span.file, {wrap.span.begin, wrap.span.end}))
    arguments.push_back(takeText({wrap.span.file, begin, end}));
  if (arguments.size() != macro.parameters.size()) return refuse(kNotEditable);
  const FileID home = source_.sources.getFileID(source_.sources.getSpellingLoc(wrap.expansion));
  const std::string body = takeText({home, macro.body.begin, macro.body.end, true, wrap.expansion});
  replace(wrap.span, source_.macros.expand(macro, body, arguments));
}

void Patch::markUnsafe(std::string reason) {
  if (!fix_.unsafeBecause) fix_.unsafeBecause = std::move(reason);
}

void Patch::markShared(std::string reason, const std::string& name, const SharedName& shared) {
  if (!sharedBecause_) sharedBecause_ = std::move(reason);
  fix_.sharedNames.try_emplace(name, shared).first->second.widensOnlyInts &= shared.widensOnlyInts;
}

void Patch::refuse(std::string reason) {
  if (!refusal_) refusal_ = std::move(reason);
}

Repair Patch::finish() && {
  // Macros' bodies first, and what is inside an expression before that expression.
  std::multimap<std::tuple<bool, unsigned, int>, Wrap> order;
  for (const auto& [key, wrap] : wraps_)
    order.insert(
        {{!wrap.span.inMacroBody, wrap.span.end - wrap.span.begin, std::get<int>(key)}, wrap});
  for (const auto& [rank, wrap] : order) apply(wrap);
  if (isRefused()) return {.whyNot = std::move(refusal_)};

  for (auto& [text, changes] : changes_) {
    const bool namesType = llvm::any_of(changes, [](const auto& change) {
      return StringRef(change.second.text).contains("int64_t");
    });
    // The file may begin with the very type that changes.
    if (const auto line =
            namesType ? includeOf(Header::Integers, text.first, source_) : std::nullopt)
      changes.try_emplace(line->offset, Change{line->offset, ""})
          .first->second.text.insert(0, line->replacement);
    for (auto& [begin, change] : changes)
      fix_.edits.push_back(
          {source_.pathOf(text.first), begin, change.end - begin, std::move(change.text)});
  }
  if (fix_.edits.empty()) return {.whyNot = "no step of its chain can be edited here"};
  std::ranges::sort(fix_.edits);
  fix_.edits.erase(llvm::unique(fix_.edits), fix_.edits.end());
  if (fix_.unsafeBecause)
    fix_.sharedNames.clear();
  else
    fix_.unsafeBecause = std::move(sharedBecause_);
  return {std::move(fix_)};
}

}  // namespace widthlint::repair
