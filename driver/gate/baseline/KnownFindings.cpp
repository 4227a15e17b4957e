#include "driver/gate/baseline/KnownFindings.h"

#include <algorithm>
#include <set>

#include "checks/config/Words.h"
#include "driver/gate/baseline/FunctionSpans.h"
#include "driver/report/Paths.h"
#include "driver/report/SourceCache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace widthlint {
namespace {

constexpr size_t kLongestCode = 160;
constexpr unsigned kMostLinesOfStep = 8;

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

/// A wrap may be reported under any of several checks. These two report other faults.
std::string_view faultOf(std::string_view check) {
  return check == "width-abi-mismatch" || check == "width-zero-divisor" ? check : "wrap";
}

class Matcher {
 public:
  Matcher(const Report& report, const std::vector<KnownFinding>& known)
      : report_(report),
        sources_(report.root),
        spans_(sources_),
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
    pairByChain();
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
  /// A line as a baseline knows it: its file, its function and its code.
  using Line = std::tuple<std::string_view, std::string_view, std::string>;

  void pairBy(Key (*keyOf)(const KnownFinding&),
              llvm::function_ref<bool(const KnownFinding&)> isEligible) {
    std::multimap<Key, size_t> waiting;
    for (size_t index = 0; index < current_.size(); ++index)
      if (!isKnown_[index]) waiting.emplace(keyOf(current_[index]), index);

    std::erase_if(unpaired_, [&](const KnownFinding* entry) {
      const auto [first, last] = waiting.equal_range(keyOf(*entry));
      const auto match = std::find_if(first, last, [&](const auto& candidate) {
        return entry->isFromOtherRelease || current_[candidate.second].level <= entry->level;
      });
      if (match == last || !isEligible(*entry)) return false;
      isKnown_[match->second] = true;
      waiting.erase(match);
      return true;
    });
  }

  /// Pairs entries of other releases with findings that blame their lines. Within one release, a
  /// changed fingerprint means changed code, which is new.
  void pairByChain() {
    if (!llvm::any_of(unpaired_, std::mem_fn(&KnownFinding::isFromOtherRelease))) return;
    std::vector<std::set<Line>> ownLines(current_.size());
    std::vector<std::set<Line>> blamedLines(current_.size());
    for (size_t index = 0; index < current_.size(); ++index) {
      if (isKnown_[index]) continue;
      const Finding& finding = report_.findings[index];
      const KnownFinding& own = current_[index];
      ownLines[index].emplace(own.file, plainName(own.function), own.code);
      blamedLines[index] = ownLines[index];
      addLines(finding.site, blamedLines[index]);
      for (const TraceStep& step : finding.trace)
        if (step.narrow) addLines(step.site, blamedLines[index]);
    }
    pairByLines(ownLines, [](std::string_view check) { return check; });
    pairByLines(blamedLines, faultOf);
  }

  void addLines(const Site& site, std::set<Line>& lines) {
    const unsigned count = std::max(site.endLine, site.line) - site.line + 1;
    for (unsigned offset = 0; offset < std::min(count, kMostLinesOfStep); ++offset) {
      const unsigned number = site.line + offset;
      const std::string code = condensed(sources_.line(site.file, number).value_or(""));
      for (const std::string_view name : spans_.namesAround(site.file, number))
        lines.emplace(site.file, name, code);
    }
  }

  /// `lines` has the lines of each finding; `kindOf` says which checks are alike.
  void pairByLines(const std::vector<std::set<Line>>& lines,
                   std::string_view (*kindOf)(std::string_view check)) {
    using Entries = std::vector<const KnownFinding*>;
    std::map<std::pair<std::string_view, Line>, Entries> waiting;
    for (const KnownFinding* entry : unpaired_)
      if (entry->isFromOtherRelease && !entry->code.empty())
        waiting[{kindOf(entry->check), {entry->file, plainName(entry->function), entry->code}}]
            .push_back(entry);

    std::vector<std::pair<size_t, std::vector<Entries*>>> choices;
    for (size_t index = 0; index < current_.size(); ++index) {
      if (isKnown_[index]) continue;
      choices.push_back({index, {}});
      for (const Line& line : lines[index])
        if (const auto at = waiting.find({kindOf(current_[index].check), line});
            at != waiting.end())
          choices.back().second.push_back(&at->second);
    }
    // A finding with several entries to choose from must not take the only one of another.
    std::ranges::sort(choices, {},
                      [](const auto& each) { return std::pair(each.second.size(), each.first); });
    std::set<const KnownFinding*> paired;
    for (const auto& [index, options] : choices) {
      const auto left = std::ranges::find_if(options, [](Entries* each) { return !each->empty(); });
      if (left == options.end()) continue;
      isKnown_[index] = true;
      paired.insert((*left)->back());
      (*left)->pop_back();
    }
    std::erase_if(unpaired_, [&](const KnownFinding* entry) { return paired.contains(entry); });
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
  FunctionSpans spans_;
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
