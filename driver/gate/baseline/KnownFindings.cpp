#include "driver/gate/baseline/KnownFindings.h"

#include <algorithm>

#include "checks/config/Words.h"
#include "driver/report/Paths.h"
#include "driver/report/SourceCache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace widthlint {
namespace {

constexpr size_t kLongestCode = 160;

std::string condensed(llvm::StringRef line) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(line, words);
  return llvm::join(words, " ").substr(0, kLongestCode);
}

bool containsWord(llvm::StringRef text, llvm::StringRef word) {
  for (size_t at = text.find(word); at != llvm::StringRef::npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !isWordLetter(text[at - 1])) &&
        (end == text.size() || !isWordLetter(text[end])))
      return true;
  }
  return false;
}

/// "kernel" for "ops::kernel<float>".
llvm::StringRef plainName(llvm::StringRef function) {
  return unqualified(function.split('<').first);
}

class Matcher {
 public:
  Matcher(const Report& report, const std::vector<KnownFinding>& known)
      : report_(report),
        sources_(report.root),
        current_(rememberFindings(report)),
        isKnown_(current_.size()) {
    for (const KnownFinding& entry : known) unpaired_.push_back(&entry);
  }

  /// The closest likeness goes first, so that of two copies the new one is left over.
  Recognition run() {
    using Entry = const KnownFinding&;
    const auto always = [](Entry) { return true; };
    const auto mayHaveMoved = [this](Entry entry) { return wasLookedFor(report_, entry.file); };
    pairBy([](Entry e) { return Key{e.check, e.fingerprint, e.file, e.code}; }, always);
    pairBy([](Entry e) { return Key{e.check, e.fingerprint, e.file}; }, always);
    pairBy([](Entry e) { return Key{e.check, e.fingerprint, e.code}; }, mayHaveMoved);
    pairBy([](Entry e) { return Key{e.check, e.fingerprint}; }, mayHaveMoved);
    pairBy([](Entry e) { return Key{e.check, e.file, e.code}; },
           [this](Entry entry) { return functionIsGone(entry); });
    const auto repaired = std::ranges::count_if(
        unpaired_, [&](const KnownFinding* entry) { return mayHaveMoved(*entry); });
    return {isKnown_, static_cast<size_t>(repaired)};
  }

 private:
  using Key = std::array<std::string_view, 4>;

  void pairBy(Key (*keyOf)(const KnownFinding&),
              llvm::function_ref<bool(const KnownFinding&)> isEligible) {
    std::multimap<Key, size_t> waiting;
    for (size_t index = 0; index < current_.size(); ++index)
      if (!isKnown_[index]) waiting.emplace(keyOf(current_[index]), index);

    std::erase_if(unpaired_, [&](const KnownFinding* entry) {
      const auto [first, last] = waiting.equal_range(keyOf(*entry));
      const auto match = std::find_if(first, last, [&](const auto& candidate) {
        return current_[candidate.second].level <= entry->level;
      });
      if (match == last || !isEligible(*entry)) return false;
      isKnown_[match->second] = true;
      waiting.erase(match);
      return true;
    });
  }

  /// Renaming a function changes the fingerprints of its findings.
  bool functionIsGone(const KnownFinding& entry) {
    const llvm::StringRef name = plainName(entry.function);
    if (name.empty() || entry.code.empty()) return false;
    for (unsigned number = 1; const auto line = sources_.line(entry.file, number); ++number)
      if (containsWord(*line, name)) return false;
    return true;
  }

  const Report& report_;
  SourceCache sources_;
  std::vector<KnownFinding> current_;
  std::vector<bool> isKnown_;
  std::vector<const KnownFinding*> unpaired_;
};

}  // namespace

std::vector<KnownFinding> rememberFindings(const Report& report) {
  SourceCache sources(report.root);
  std::vector<KnownFinding> known;
  known.reserve(report.findings.size());
  for (const Finding& finding : report.findings)
    known.push_back({finding.site.file, finding.function, finding.check,
                     condensed(sources.line(finding.site.file, finding.site.line).value_or("")),
                     finding.fingerprint, finding.level});
  return known;
}

Recognition recognizeFindings(const Report& report, const std::vector<KnownFinding>& known) {
  return Matcher(report, known).run();
}

bool wasLookedFor(const Report& report, const std::string& file) {
  const auto status = std::ranges::lower_bound(report.files, file, {}, &FileStatus::path);
  if (status != report.files.end() && status->path == file)
    return status->status() != Coverage::Failed;
  return !llvm::sys::fs::exists(absolutePath(file, report.root));
}

}  // namespace widthlint
