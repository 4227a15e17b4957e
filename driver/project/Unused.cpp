#include "driver/project/Unused.h"

#include "checks/config/Words.h"
#include "driver/parse/Language.h"
#include "driver/parse/ProjectIndex.h"
#include "driver/project/Discovery.h"
#include "driver/project/Mentions.h"
#include "driver/project/Survey.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace widthlint {
namespace {

using llvm::StringRef;

bool mayHoldUses(StringRef path) {
  return isCFamilyFile(path) || isPythonFile(path) ||
         llvm::is_contained({".inc", ".in", ".def", ".pyx", ".pxd", ".m", ".mm", ".rs", ".go",
                             ".jl", ".java", ".jinja", ".j2"},
                            llvm::sys::path::extension(path));
}

/// A private entry that has findings, and what the project says of it.
class Suspect {
 public:
  Suspect(Report& part, const Function& entry, const std::vector<Function>& neighbours)
      : file_(part.files.front().path), entry_(&entry), neighbours_(&neighbours) {
    const Site start = startIn(part, entry);
    for (ReportedFinding& finding : part.findings)
      if (finding.level != Level::Low && startOf(finding.entry) == start)
        findings_.push_back(&finding);
    for (const Finding* finding : findings_)
      if (finding->function != entry.name && !finding->function.empty())
        callees_[finding->function];
  }

  bool isOpen() const { return !findings_.empty() && !isUsed_; }
  const std::string& file() const { return file_; }

  void addNamesTo(llvm::StringSet<>& names) const {
    for (const std::string& callee : llvm::make_first_range(callees_))
      names.insert(unqualified(callee));
    for (const Function& function : *neighbours_)
      if (function.isCalledByName) names.insert(unqualified(function.name));
  }

  void read(const std::string& path, const MentionIndex& text) {
    const Site skipped = path == file_ ? entry_->site : Site{};
    isUsed_ = isUsed_ || text.of(entry_->name, skipped.line, skipped.endLine).uses > 0;
    if (isUsed_) return;
    for (auto& [name, uses] : callees_) uses += text.of(name).uses;
    if (path == file_) return;
    hasSource_ |= !isHeaderFile(path);
    hasUsedNeighbour_ = hasUsedNeighbour_ || llvm::any_of(*neighbours_, [&](const Function& other) {
                          if (!other.isCalledByName) return false;
                          const Mentions mentions = text.of(other.name);
                          return mentions.uses > 0 && !mentions.isDefined;
                        });
  }

  void setAsideIfUnused() {
    // The users of a lone kernel file, or of a library of headers, are in other projects.
    if (!isOpen() || !hasUsedNeighbour_ || !hasSource_) return;
    for (ReportedFinding* finding : findings_) {
      // A second caller may be live, and have the same bug.
      if (callees_[finding->function] > 1) continue;
      setAside(*finding, because(ReasonKind::UnusedCode,
                                 "nothing in the project uses '" + entry_->name + "'"));
    }
  }

 private:
  std::string file_;
  const Function* entry_;
  const std::vector<Function>* neighbours_;
  std::vector<ReportedFinding*> findings_;
  std::map<std::string, unsigned> callees_;  ///< The other functions with findings, and their uses.
  bool isUsed_ = false;
  bool hasUsedNeighbour_ = false;
  bool hasSource_ = false;
};

/// Most files have none of the `names`, which shows without lexing them.
MentionIndex indexOf(const std::string& path, const llvm::StringSet<>& names) {
  std::string text = llvm::expectedToOptional(readSource(path)).value_or("");
  bool hasAny = false;
  forEachWord(text, [&](StringRef word) { hasAny = hasAny || names.contains(word); });
  if (!hasAny) text.clear();
  return {text, isPythonFile(path)};
}

/// Those of a file's entries that the file itself does not use.
void addSuspects(Report& part, const std::vector<Function>& entries,
                 std::vector<Suspect>& suspects) {
  std::optional<MentionIndex> text;
  for (const Function& entry : entries) {
    const bool isOffered = entry.exposure == Exposure::Linked || entry.exposure == Exposure::Public;
    if (!entry.isCalledByName || isOffered) continue;
    Suspect suspect(part, entry, entries);
    if (!suspect.isOpen()) continue;
    if (!text)
      text.emplace(llvm::expectedToOptional(readSource(suspect.file())).value_or(""),
                   isPythonFile(suspect.file()));
    suspect.read(suspect.file(), *text);
    if (suspect.isOpen()) suspects.push_back(std::move(suspect));
  }
}

}  // namespace

void UnusedCode::add(Report& part, const Fragment& fragment, const std::string& projectTop) {
  if (!part.findings.empty() && !isOfferedToOthers(part, projectTop))
    byProject_[projectTop].push_back({&part, &fragment});
}

void UnusedCode::setFindingsAside() {
  for (const auto& [top, files] : byProject_) {
    std::vector<Suspect> suspects;
    for (const auto& [part, fragment] : files) addSuspects(*part, fragment->functions, suspects);
    if (suspects.empty()) continue;
    llvm::StringSet<> names;
    for (const Suspect& suspect : suspects) suspect.addNamesTo(names);
    for (const std::string& path : ProjectIndex(top).allFiles()) {
      if (isProbeCopy(path)) continue;
      if (!mayHoldUses(path) || isInTestOrExampleFolder(relativePath(path, top))) continue;
      const MentionIndex text = indexOf(path, names);
      for (Suspect& suspect : suspects)
        if (path != suspect.file()) suspect.read(path, text);
    }
    for (Suspect& suspect : suspects) suspect.setAsideIfUnused();
  }
}

}  // namespace widthlint
