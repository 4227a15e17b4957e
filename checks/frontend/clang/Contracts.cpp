#include "checks/frontend/clang/Contracts.h"

#include "llvm/Support/Path.h"

namespace widthlint {

using namespace clang;

namespace {

constexpr llvm::StringLiteral kMarker = "widthlint: assume ";

/// Where the run of comment lines that ends just above `offset`'s line begins.
size_t startOfLeadingComments(llvm::StringRef source, size_t offset) {
  size_t start = source.rfind('\n', offset) + 1;
  while (start > 0) {
    const size_t above = source.rfind('\n', start - 1) + 1;
    const llvm::StringRef line = source.slice(above, start).ltrim();
    if (!line.starts_with("//") && !line.starts_with("/*") && !line.starts_with("*")) break;
    start = above;
  }
  return start;
}

}  // namespace

void Contracts::reject(SourceLocation location, const std::string& why) {
  if (!firstError_.empty()) return;
  firstError_ = "the contract at " +
                llvm::sys::path::filename(sources_.getFilename(location)).str() + ":" +
                std::to_string(sources_.getSpellingLineNumber(location)) + " was not used: " + why;
}

const std::vector<Contract>& Contracts::inFile(FileID file) {
  const auto [entry, isNew] = byFile_.try_emplace(file);
  if (!isNew) return entry->second;
  const llvm::StringRef source = sources_.getBufferData(file);
  for (size_t at = source.find(kMarker); at != llvm::StringRef::npos;
       at = source.find(kMarker, at + 1)) {
    const llvm::StringRef before = source.take_front(at).rtrim(" \t");
    if (!before.ends_with("//") && !before.ends_with("/*")) continue;
    const llvm::StringRef text = source.drop_front(at + kMarker.size())
                                     .split('\n')
                                     .first.split("*/")
                                     .first.split("//")
                                     .first.trim();
    const SourceLocation location = sources_.getComposedLoc(file, at);
    if (llvm::Expected<Formula> condition = parseFormula(text))
      entry->second.push_back({location, text.str(), std::move(*condition)});
    else
      reject(location, llvm::toString(condition.takeError()));
  }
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
