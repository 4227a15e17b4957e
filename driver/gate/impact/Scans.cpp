#include "driver/gate/impact/Scans.h"

#include <unordered_map>

#include "checks/config/Lines.h"
#include "checks/config/Suppressions.h"
#include "checks/config/UnsavedFiles.h"
#include "driver/project/Discovery.h"
#include "driver/report/Paths.h"

namespace widthlint {
namespace {

using llvm::hash_combine;
using Tokens = llvm::ArrayRef<SourceToken>;

Tokens tokensOn(Tokens tokens, LineRange lines) {
  if (lines.first > lines.last) return {};
  return {std::ranges::lower_bound(tokens, lines.first, {}, &SourceToken::line),
          std::ranges::upper_bound(tokens, lines.last, {}, &SourceToken::line)};
}

/// What a suppression covers depends on the layout, so the covered tokens count.
void addSuppressions(Scan& scan, Tokens tokens) {
  for (const Suppression& comment : findSuppressions(scan.text))
    for (Declaration& declaration : scan.declarations) {
      const LineRange both{std::max(comment.firstLine, declaration.lines.first),
                           std::min(comment.lastLine, declaration.lines.last)};
      if (comment.isUnmatched) continue;
      for (const SourceToken& token : tokensOn(tokens, both))
        declaration.hash = hash_combine(declaration.hash, token.text, comment.spelling);
    }
}

/// A contract is for the function around it, or for the next.
void addContracts(Scan& scan, Tokens tokens) {
  constexpr llvm::StringLiteral kMarker = "widthlint:";
  if (!llvm::StringRef(scan.text).contains(kMarker)) return;
  for (const auto [index, line] : llvm::enumerate(splitLines(scan.text))) {
    const llvm::StringRef contract = llvm::StringRef(line).split(kMarker).second.trim();
    if (contract.empty()) continue;
    const auto number = static_cast<unsigned>(index + 1);
    for (Declaration& declaration : scan.declarations) {
      if (declaration.lines.last < number || declaration.isMacro || declaration.source) continue;
      declaration.hash = hash_combine(declaration.hash, contract,
                                      tokensOn(tokens, {declaration.lines.first, number}).size());
      break;
    }
  }
}

void read(Scan& scan) {
  auto text = readSource(scan.path);
  if (!text) {
    const auto bytes = sourceFileSystem()->getBufferForFile(scan.path);
    scan.hash = hash_combine(llvm::toString(text.takeError()), bytes ? (*bytes)->getBuffer() : "");
    scan.declarations = {{.lines = {1, 1}, .hash = scan.hash, .isOpaque = true, .hasCode = true}};
    return;
  }
  scan.text = std::move(*text);
  const std::vector<SourceToken> tokens = scan.tokens();
  scan.declarations =
      isPythonFile(scan.path) ? declarationsOfPython(tokens) : declarationsOfC(tokens);
  addSuppressions(scan, tokens);
  addContracts(scan, tokens);
  for (Declaration& declaration : scan.declarations) {
    std::ranges::sort(declaration.uses);
    declaration.uses.erase(llvm::unique(declaration.uses), declaration.uses.end());
    scan.hash = hash_combine(scan.hash, declaration.hash);
  }
}

}  // namespace

std::vector<SourceToken> Scan::tokens() const {
  return isPythonFile(path) ? tokensOfPython(text) : tokensOfC(text);
}

std::vector<const Declaration*> Scan::at(unsigned line) const {
  std::vector<const Declaration*> found;
  for (const Declaration& declaration : declarations)
    if (declaration.lines.first <= line && line <= declaration.lines.last)
      found.push_back(&declaration);
  return found;
}

const Scan* Scans::at(Side side, const std::string& path) {
  const auto [known, isNew] = byPath_[side].try_emplace(path);
  if (!isNew) return known->second;
  const SourceTree::Use use(trees_[side]);
  if (!isSourceFile(path)) return nullptr;
  const std::string real = realPath(path);
  const auto [entry, isUnread] =
      scans_.try_emplace({real, changed_.contains(real) ? side : Side::After});
  if (isUnread) {
    entry->second.path = real;
    read(entry->second);
  }
  return known->second = &entry->second;
}

bool Scans::differs(const std::string& path) {
  const Scan* before = at(Side::Before, path);
  const Scan* after = at(Side::After, path);
  return !before || !after || before->hash != after->hash || before->path != after->path;
}

std::vector<const Declaration*> declarationsNotIn(llvm::ArrayRef<const Scan*> own,
                                                  llvm::ArrayRef<const Scan*> others) {
  std::unordered_map<size_t, int> counts;
  for (const Scan* scan : others)
    for (const Declaration& declaration : scan->declarations) ++counts[declaration.hash];
  for (const Scan* scan : own)
    for (const Declaration& declaration : scan->declarations) --counts[declaration.hash];
  std::vector<const Declaration*> found;
  for (const Scan* scan : own)
    for (const Declaration& declaration : scan->declarations)
      if (counts[declaration.hash] < 0) found.push_back(&declaration);
  return found;
}

}  // namespace widthlint
