#include "checks/frontend/clang/Contracts.h"

#include "checks/config/Words.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace widthlint {

using namespace clang;

namespace {

constexpr llvm::StringLiteral kMarker = "widthlint:";
constexpr llvm::StringLiteral kLineEnds = "\r\n";

/// Text pasted from a web page or a chat has no-break spaces.
std::string withPlainSpaces(llvm::StringRef text) {
  return llvm::join(llvm::split(text, "\u00a0"), " ");
}

/// Where the run of comment lines that ends just above `offset`'s line begins.
size_t startOfLeadingComments(llvm::StringRef source, size_t offset) {
  size_t start = source.find_last_of(kLineEnds, offset) + 1;
  while (start > 0) {
    const size_t end = start - (source.take_front(start).ends_with(kLineEnds) ? 2 : 1);
    const size_t above = source.find_last_of(kLineEnds, end) + 1;
    const llvm::StringRef line = source.slice(above, start).ltrim();
    if (!line.starts_with("//") && !line.starts_with("/*") && !line.starts_with("*")) break;
    start = above;
  }
  return start;
}

/// Visits the condition of each contract, with the offset of its marker.
void forEachContract(llvm::StringRef source,
                     llvm::function_ref<void(llvm::StringRef, size_t)> visit) {
  for (size_t at = source.find(kMarker); at != llvm::StringRef::npos;
       at = source.find(kMarker, at + 1)) {
    const std::string line = withPlainSpaces(
        source.slice(source.find_last_of(kLineEnds, at) + 1, source.find_first_of(kLineEnds, at)));
    auto [before, text] = llvm::StringRef(line).split(kMarker);
    if (!before.rtrim().ends_with("//") && !before.rtrim().ends_with("/*")) continue;
    text = text.split("*/").first.split("//").first.trim();
    if (text.consume_front("assume")) visit(text.ltrim(), at);
  }
}

}  // namespace

void forEachWordOfContracts(llvm::StringRef source,
                            llvm::function_ref<void(llvm::StringRef)> visit) {
  forEachContract(source, [&](llvm::StringRef text, size_t) { forEachWord(text, visit); });
}

void Contracts::reject(SourceLocation location, const std::string& why) {
  llvm::SmallString<256> path = sources_.getFilename(location);
  sources_.getFileManager().makeAbsolutePath(path);
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  const unsigned line = sources_.getSpellingLineNumber(location);
  gaps_.push_back({GapKind::Contract, std::string(path), line,
                   "the contract at " + llvm::sys::path::filename(path).str() + ":" +
                       std::to_string(line) + " was not used: " + why});
}

const std::vector<Contract>& Contracts::inFile(FileID file) {
  const auto [entry, isNew] = byFile_.try_emplace(file);
  if (!isNew) return entry->second;
  forEachContract(sources_.getBufferData(file), [&](llvm::StringRef text, size_t at) {
    const SourceLocation location = sources_.getComposedLoc(file, at);
    if (llvm::Expected<Formula> condition = parseFormula(text))
      entry->second.push_back({location, text.str(), std::move(*condition)});
    else
      reject(location, llvm::toString(condition.takeError()));
  });
  return entry->second;
}

llvm::ArrayRef<Contract> Contracts::of(const FunctionDecl* function) {
  if (const FunctionDecl* pattern = function->getTemplateInstantiationPattern()) function = pattern;
  const Decl* whole = function;
  if (function->getDescribedFunctionTemplate()) whole = function->getDescribedFunctionTemplate();
  const auto [file, begin] = sources_.getDecomposedExpansionLoc(whole->getBeginLoc());
  if (file.isInvalid()) return {};
  const llvm::ArrayRef<Contract> all = inFile(file);
  if (all.empty()) return {};
  const SourceLocation first =
      sources_.getComposedLoc(file, startOfLeadingComments(sources_.getBufferData(file), begin));
  const SourceLocation last = sources_.getExpansionLoc(function->getEndLoc());
  return all.drop_while([&](const Contract& each) { return each.location < first; })
      .take_while([&](const Contract& each) { return each.location < last; });
}

}  // namespace widthlint
