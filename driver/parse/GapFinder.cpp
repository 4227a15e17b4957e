// Turns lost code into gaps: one for each cause, at the first statement that it cost.

#include "driver/parse/GapFinder.h"

#include "checks/frontend/clang/Marks.h"
#include "clang/Lex/Preprocessor.h"
#include "driver/parse/ErrorLog.h"
#include "driver/parse/LostCode.h"
#include "driver/parse/Pass.h"
#include "driver/parse/PathNames.h"
#include "driver/parse/tokens/Head.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using Index = Outline::Index;
using Causes = std::map<Index, std::string>;

Gap gapAt(GapKind kind, const Pass& pass, Index at, const std::string& what) {
  const clang::SourceManager& sources = pass.preprocessor().getSourceManager();
  const clang::SourceLocation place = sources.getExpansionLoc(pass.code()[at].getLocation());
  const llvm::StringRef file = sources.getFilename(place);
  const unsigned line = sources.getExpansionLineNumber(place);
  return {kind, joinPath("/", file), line,
          llvm::sys::path::filename(file).str() + ":" + std::to_string(line) + " " + what};
}

bool isNew(const Pass& pass, Index at, const Focus& newLines) {
  if (newLines.empty()) return true;
  const unsigned line =
      pass.preprocessor().getSourceManager().getExpansionLineNumber(pass.code()[at].getLocation());
  return pass.code().owner(at) == Owner::MainFile && llvm::any_of(newLines, [&](LineRange lines) {
           return lines.first <= line && line <= lines.last;
         });
}

/// The first error or crash at each token.
Causes causesIn(const Pass& pass, const std::multiset<Index>& crashes) {
  Causes causes;
  for (const Index at : crashes) causes[at] = "the compiler crashed";
  const clang::SourceManager& sources = pass.preprocessor().getSourceManager();
  llvm::DenseMap<clang::SourceLocation, Index> indices;
  for (Index at = 0; at < pass.code().size(); ++at)
    if (pass.code().isProjectCode(at)) indices.try_emplace(pass.code()[at].getLocation(), at);
  for (const auto& [place, message] : pass.errors().inProject())
    // An inserted token leads to its neighbour.
    for (const clang::SourceLocation token : {place, sources.getImmediateSpellingLoc(place)})
      if (const auto found = indices.find(token); found != indices.end()) {
        causes.try_emplace(found->second, message);
        break;
      }
  return causes;
}

/// The first cause in the statement, or else the last one before it in its declaration.
Causes::const_iterator causeOf(const LostStatement& lost, const Causes& causes,
                               const Outline& code) {
  const auto next = causes.lower_bound(lost.first);
  if (next != causes.end() && next->first <= lost.last) return next;
  if (next != causes.begin() &&
      code.declarationAt(std::prev(next)->first) == code.declarationAt(lost.first))
    return std::prev(next);
  return causes.end();
}

bool isKernel(const Outline& code, const Outline::Declaration& declaration, const Head& head) {
  for (Index at = declaration.first; at < head.name; ++at)
    if (code.is(at, tok::kw___kernel) ||
        (code.is(at, tok::string_literal) && code[at].getLiteralData() &&
         llvm::StringRef(code[at].getLiteralData(), code[at].getLength()).contains(kKernelMark)))
      return true;
  return hasAttribute(code, declaration.first, head.name, "global");
}

}  // namespace

void GapFinder::read(const Pass& pass, const History& history) {
  gaps_.compilerErrors += pass.errors().count();
  if (history.newLines.empty())
    gaps_.missingHeaders = pass.survey().missingHeaders;
  else
    gaps_.missingInVariants.emplace_back(history.newLines, pass.survey().missingHeaders);
  countFunctions(pass, history.newLines.empty());
  if (history.wasRepaired || pass.errors().count() > 0) findLosses(pass, history);
}

void GapFinder::countFunctions(const Pass& pass, bool isFirst) {
  const Outline& code = pass.code();
  const clang::SourceManager& sources = pass.preprocessor().getSourceManager();
  const std::set<unsigned> earlier = counted_;
  for (const auto& [declaration, head] : llvm::zip(code.declarations(), readHeads(code))) {
    if (!head.isFunction() || !code.is(declaration.last, tok::r_brace) ||
        code.owner(declaration.first) != Owner::MainFile)
      continue;
    const unsigned end =
        sources.getFileOffset(sources.getExpansionLoc(code[declaration.last].getLocation()));
    if (earlier.contains(end)) continue;
    counted_.insert(end);
    const auto count = isFirst ? &Gaps::Count::inFirstVariant : &Gaps::Count::inOthers;
    ++(gaps_.functions.*count);
    gaps_.kernels.*count += isKernel(code, declaration, head) ? 1 : 0;
  }
}

void GapFinder::findLosses(const Pass& pass, const History& history) {
  const Outline& code = pass.code();
  const std::vector<LostStatement> losses = findLostStatements(code, pass.context());
  if (losses.empty()) return;
  const Causes causes = causesIn(pass, history.crashes);
  std::set<Index> reported;  // Causes, or the starts of the declarations that lack one.
  for (const LostStatement& lost : losses) {
    if (!isNew(pass, lost.name, history.newLines)) continue;
    const auto cause = causeOf(lost, causes, code);
    const bool isKnown = cause != causes.end();
    if (!reported
             .insert(isKnown ? cause->first
                             : code.declarations()[code.declarationAt(lost.first)].first)
             .second)
      continue;
    Gap gap = gapAt(GapKind::Syntax, pass, lost.name,
                    "was not read: " + (isKnown ? cause->second
                                                : "the code around '" + code.name(lost.name).str() +
                                                      "' could not be parsed"));
    // A macro or a template may give the same place many times.
    if (llvm::none_of(gaps_.found,
                      [&](const Gap& old) { return old.line == gap.line && old.file == gap.file; }))
      add(std::move(gap));
  }
}

}  // namespace widthlint
