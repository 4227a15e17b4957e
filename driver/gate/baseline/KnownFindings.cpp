#include "driver/gate/baseline/KnownFindings.h"

#include <algorithm>
#include <set>

#include "checks/config/UnsavedFiles.h"
#include "driver/gate/baseline/Steps.h"
#include "driver/gate/baseline/Survivors.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

/// A longer step is a whole statement or block, whose other lines say nothing of the fault.
constexpr unsigned kMostLinesOfStep = 8;

/// Only calls of one entry at the same other sizes can be compared. An offset that moves by a few
/// elements moves the limit too, so a tenth must be lost.
bool hasFallen(const KnownLimit& now, const KnownLimit& old) {
  return now.grows == old.grows && now.entry == old.entry &&
         std::ranges::includes(now.sizes, old.sizes) &&
         now.firstFailing * 10 <= old.firstFailing * 9;
}

/// A size's ordinary value depends on its name, so renaming it can move a limit.
bool keepsNames(const KnownFinding& now, const KnownFinding& old) {
  const std::vector<std::string> names = StepShape(llvm::join(now.steps, " ")).operands;
  return llvm::all_of(StepShape(llvm::join(old.steps, " ")).operands, [&](const std::string& name) {
    return llvm::isDigit(name.front()) || llvm::is_contained(names, name);
  });
}

std::optional<KnownLimit> limitOf(const Finding& finding, FunctionSpans& spans) {
  if (!finding.breaksAt || !finding.breaksAt->grows) return std::nullopt;
  const Site& entry = finding.entry;
  std::vector<std::string_view> names;
  for (unsigned line = entry.line; names.empty() && line <= std::max(entry.line, entry.endLine);
       ++line)
    names = spans.namesAround(entry.file, line);
  std::erase_if(names,
                [](std::string_view name) { return name == "template" || name.starts_with("__"); });
  return KnownLimit{llvm::join(names, " "), *finding.breaksAt->grows,
                    finding.breaksAt->firstFailing, finding.breaksAt->sizes};
}

class Matcher {
 public:
  Matcher(const Report& report, const std::vector<KnownFinding>& known)
      : report_(report),
        source_(report.root),
        current_(rememberFindings(report)),
        ancestry_(current_.size()) {
    for (const KnownFinding& entry : known) unpaired_.push_back(&entry);
  }

  /// The closest likeness goes first, so that of two copies the new one is left over.
  Recognition run(const std::set<Site>* touched) {
    using Entry = const KnownFinding&;
    const auto always = [](Entry) { return true; };
    const auto mayHaveMoved = [this](Entry entry) { return !source_.isStillThere(entry); };
    pairBy([](Entry e) { return Key{e.check, e.fingerprint, e.file, e.code}; }, always);
    pairBy([](Entry e) { return Key{e.check, e.fingerprint, e.file}; }, always);
    pairByChain();
    pairBy([](Entry e) { return Key{e.check, e.fingerprint, e.code}; }, mayHaveMoved);
    pairBy([](Entry e) { return Key{e.check, e.fingerprint}; }, mayHaveMoved);
    // Renaming a function changes the fingerprints of its findings.
    pairBy([](Entry e) { return Key{e.check, e.file, e.code}; },
           [this](Entry entry) {
             return entry.steps.empty() && !entry.code.empty() && source_.functionIsGone(entry);
           });
    findSurvivors(report_, touched, source_, unpaired_, ancestry_);

    Recognition result;
    for (const auto [index, ancestors] : llvm::enumerate(ancestry_)) {
      const std::optional<KnownLimit>& limit = current_[index].limit;
      const bool isWorse =
          !ancestors.empty() && llvm::all_of(ancestors, [&](const KnownFinding* entry) {
            // A finding stands at its group's cheapest fault. That is an estimate, and may pick
            // another unchanged line, whose limit cannot be compared.
            const bool isComparable = entry->code == current_[index].code ||
                                      (touched ? touched->contains(report_.findings[index].site)
                                               : entry->fingerprint != current_[index].fingerprint);
            return isComparable && !entry->isFromOtherRelease && limit && entry->limit &&
                   hasFallen(*limit, *entry->limit) && keepsNames(current_[index], *entry);
          });
      if (isWorse) result.fallenFrom[index] = ancestors.front()->limit->firstFailing;
      result.isKnown.push_back(!ancestors.empty() && !isWorse);
    }
    result.repaired = llvm::count_if(
        unpaired_, [&](const KnownFinding* entry) { return wasLookedFor(report_, entry->file); });
    return result;
  }

 private:
  using Key = std::array<std::string_view, 4>;
  /// A line as a baseline knows it: its file, its function and its code.
  using Line = std::tuple<std::string_view, std::string_view, std::string>;

  void pairBy(Key (*keyOf)(const KnownFinding&),
              llvm::function_ref<bool(const KnownFinding&)> isEligible) {
    std::multimap<Key, size_t> waiting;
    for (size_t index = 0; index < current_.size(); ++index)
      if (ancestry_[index].empty()) waiting.emplace(keyOf(current_[index]), index);

    std::erase_if(unpaired_, [&](const KnownFinding* entry) {
      const auto [first, last] = waiting.equal_range(keyOf(*entry));
      const auto match = std::find_if(first, last, [&](const auto& candidate) {
        return mayStandFor(*entry, current_[candidate.second].level);
      });
      if (match == last || !isEligible(*entry)) return false;
      ancestry_[match->second] = {entry};
      waiting.erase(match);
      return true;
    });
  }

  /// Pairs entries of other releases with findings that blame their lines.
  void pairByChain() {
    if (!llvm::any_of(unpaired_, std::mem_fn(&KnownFinding::isFromOtherRelease))) return;
    std::vector<std::set<Line>> ownLines(current_.size());
    std::vector<std::set<Line>> blamedLines(current_.size());
    for (size_t index = 0; index < current_.size(); ++index) {
      if (!ancestry_[index].empty()) continue;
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
      const std::string code = condensed(source_.sources.line(site.file, number).value_or(""));
      for (const std::string_view name : source_.spans.namesAround(site.file, number))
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
      if (!ancestry_[index].empty()) continue;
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
      ancestry_[index] = {(*left)->back()};
      paired.insert((*left)->back());
      (*left)->pop_back();
    }
    std::erase_if(unpaired_, [&](const KnownFinding* entry) { return paired.contains(entry); });
  }

  const Report& report_;
  Whereabouts source_;
  std::vector<KnownFinding> current_;
  Ancestry ancestry_;
  std::vector<const KnownFinding*> unpaired_;
};

}  // namespace

std::vector<KnownFinding> rememberFindings(const Report& report) {
  Whereabouts source(report.root);
  std::vector<KnownFinding> known;
  known.reserve(report.findings.size());
  for (const Finding& finding : report.findings) {
    known.push_back(
        {finding.site.file, finding.function, finding.check,
         condensed(source.sources.line(finding.site.file, finding.site.line).value_or("")),
         finding.fingerprint, finding.level});
    for (const TraceStep& step : finding.trace)
      if (step.narrow) known.back().steps.push_back(condensed(step.text));
    known.back().limit = limitOf(finding, source.spans);
  }
  return known;
}

Recognition recognizeFindings(const Report& report, const std::vector<KnownFinding>& known,
                              const std::set<Site>* touched) {
  return Matcher(report, known).run(touched);
}

bool wasLookedFor(const Report& report, const std::string& file) {
  const auto status = std::ranges::lower_bound(report.files, file, {}, &FileStatus::path);
  if (status != report.files.end() && status->path == file)
    return status->status() != Coverage::Failed;
  return !isSourceFile(absolutePath(file, report.root));
}

}  // namespace widthlint
