#include "driver/gate/baseline/Survivors.h"

#include "checks/config/Words.h"
#include "driver/gate/baseline/Steps.h"
#include "driver/parse/SourceTokens.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

using llvm::StringRef;

/// Enough to tell lines apart. Generated code has lines that would swell a baseline.
constexpr size_t kLongestCode = 160;

struct OldStep {
  const KnownFinding* entry;
  StepShape shape;
  const Finding* heir = nullptr;  ///< The finding for which it has accounted.
  bool isSpent = false;           ///< It was found again as it was.
};

struct NewStep {
  const TraceStep* step;
  StepShape shape;
  const OldStep* origin = nullptr;
};

class StepMatcher {
 public:
  StepMatcher(const Report& report, const std::set<Site>* touched, Whereabouts& source,
              Ancestry& ancestry)
      : report_(report),
        touched_(touched),
        source_(source),
        ancestry_(ancestry),
        steps_(ancestry.size()) {}

  void run(const std::vector<const KnownFinding*>& unpaired) {
    for (const KnownFinding* entry : unpaired)
      for (const std::string& text : entry->steps) old_.push_back({entry, StepShape(text)});
    for (const auto [index, finding] : llvm::enumerate(report_.findings))
      for (const TraceStep& step : finding.trace) {
        if (!step.narrow) continue;
        if (ancestry_[index].empty())
          steps_[index].push_back({&step, StepShape(condensed(step.text))});
        else
          knownSites_.insert(step.site);
      }
    // The closest likeness goes first, so that of two copies the new one is left over.
    const auto rank = [&](const NewStep& each) {
      return std::pair(touched_ && touched_->contains(each.step->site), each.step);
    };
    for (std::vector<NewStep>& steps : steps_) std::ranges::sort(steps, {}, rank);
    for (const bool mayHaveMoved : {false, true})
      for (const bool mayBeEdited : {false, true})
        for (size_t index = 0; index < steps_.size(); ++index)
          match(index, mayHaveMoved, mayBeEdited);
    for (size_t index = 0; index < steps_.size(); ++index) conclude(index);
  }

 private:
  bool staysInFunction(const KnownFinding& entry, const Finding& finding) {
    const std::string_view name = plainName(entry.function);
    const auto isIn = [&](const Site& site) {
      return site.file == entry.file &&
             llvm::is_contained(source_.spans.namesAround(site.file, site.line), name);
    };
    return (finding.site.file == entry.file && plainName(finding.function) == StringRef(name)) ||
           llvm::any_of(finding.trace,
                        [&](const TraceStep& step) { return step.narrow && isIn(step.site); });
  }

  bool isRelated(const KnownFinding& entry, const Finding& finding, bool mayHaveMoved,
                 bool mayBeEdited) {
    if (faultOf(entry.check) != faultOf(finding.check) || !mayStandFor(entry, finding.level))
      return false;
    if (!mayHaveMoved) return staysInFunction(entry, finding);
    const auto [facts, isNew] = whereabouts_.try_emplace(&entry);
    if (isNew) facts->second = {source_.functionIsGone(entry), source_.isStillThere(entry)};
    const auto [isGone, isStillThere] = facts->second;
    const bool isNear =
        entry.file == finding.site.file || plainName(entry.function) == plainName(finding.function);
    return mayBeEdited ? isGone && isNear : !isStillThere && (isGone || isNear);
  }

  void match(size_t index, bool mayHaveMoved, bool mayBeEdited) {
    const Finding& finding = report_.findings[index];
    if (llvm::all_of(steps_[index], std::mem_fn(&NewStep::origin))) return;
    std::map<const KnownFinding*, bool> related;
    for (NewStep& step : steps_[index]) {
      if (step.origin) continue;
      const std::set<std::string> words =
          mayBeEdited ? source_.wordsAround(step.step->site) : std::set<std::string>();
      for (OldStep& old : old_) {
        // An edit may split a step, but not across findings.
        if (old.isSpent || (old.heir && old.heir != &finding)) continue;
        if (mayBeEdited ? !isEditOf(step.shape, old.shape, words) : step.shape != old.shape)
          continue;
        const auto [known, isNew] = related.try_emplace(old.entry);
        if (isNew) known->second = isRelated(*old.entry, finding, mayHaveMoved, mayBeEdited);
        if (!known->second) continue;
        old.heir = &finding;
        old.isSpent = step.shape.operators == old.shape.operators &&
                      step.shape.operands.size() == old.shape.operands.size();
        step.origin = &old;
        knownSites_.insert(step.step->site);
        break;
      }
    }
  }

  /// Whether the step only holds a known one, or shares a name into which an edit has split one.
  bool isSplitOff(const NewStep& step, const std::vector<NewStep>& all) const {
    return llvm::any_of(all, [&](const NewStep& other) {
      if (other.origin && encloses(step.step->site, other.step->site)) return true;
      return other.origin && !other.origin->isSpent &&
             llvm::any_of(other.shape.operands, [&](const std::string& name) {
               return !llvm::is_contained(other.origin->shape.operands, name) &&
                      llvm::is_contained(step.shape.operands, name);
             });
    });
  }

  void conclude(size_t index) {
    std::vector<const KnownFinding*> ancestors;
    for (const NewStep& step : steps_[index]) {
      if (step.origin) {
        ancestors.push_back(step.origin->entry);
        continue;
      }
      // A chain also marks what must change along with its fault, and a repair can bring that to
      // light.
      const bool isIncidental = step.step->stage == Stage::Counter ||
                                step.step->stage == Stage::Guard ||
                                (touched_ && !touched_->contains(step.step->site));
      if (!isIncidental && !knownSites_.contains(step.step->site) &&
          !isSplitOff(step, steps_[index]))
        return;
    }
    if (!ancestors.empty()) ancestry_[index] = std::move(ancestors);
  }

  const Report& report_;
  const std::set<Site>* touched_;
  Whereabouts& source_;
  Ancestry& ancestry_;
  std::vector<OldStep> old_;
  std::vector<std::vector<NewStep>> steps_;
  std::set<Site> knownSites_;
  std::map<const KnownFinding*, std::pair<bool, bool>> whereabouts_;
};

}  // namespace

StringRef plainName(StringRef function) { return unqualified(function.split('<').first); }

std::string_view faultOf(std::string_view check) {
  return check == "width-abi-mismatch" || check == "width-zero-divisor" ? check : "wrap";
}

std::string condensed(StringRef line) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(line, words);
  return llvm::join(words, " ").substr(0, kLongestCode);
}

bool mayStandFor(const KnownFinding& entry, Level level) {
  return entry.isFromOtherRelease || entry.level != Level::Low || level == Level::Low;
}

bool Whereabouts::functionIsGone(const KnownFinding& entry) {
  const std::string_view name = plainName(entry.function);
  if (name.empty()) return false;
  for (unsigned number = 1; sources.line(entry.file, number); ++number)
    if (llvm::is_contained(spans.namesAround(entry.file, number), name)) return false;
  return true;
}

bool Whereabouts::isStillThere(const KnownFinding& entry) {
  const std::string_view name = plainName(entry.function);
  for (unsigned number = 1; const auto line = sources.line(entry.file, number); ++number) {
    if (condensed(*line) != entry.code) continue;
    const std::vector<std::string_view> names = spans.namesAround(entry.file, number);
    if (names.empty() || llvm::is_contained(names, name)) return true;
  }
  return false;
}

std::set<std::string> Whereabouts::wordsAround(const Site& site) {
  const std::vector<std::string_view> own = spans.namesAround(site.file, site.line);
  const auto isInside = [&](unsigned line) {
    return line == site.line ||
           (!own.empty() && llvm::is_contained(spans.namesAround(site.file, line), own.back()));
  };
  unsigned first = site.line;
  while (isInside(first - 1)) --first;
  std::string text;
  for (unsigned line = first; isInside(line); ++line)
    text.append(sources.line(site.file, line).value_or("")).append("\n");
  std::set<std::string> words;
  for (const SourceToken& token :
       site.file.ends_with(".py") ? tokensOfPython(text) : tokensOfC(text))
    forEachWord(token.text, [&](StringRef word) { words.insert(word.str()); });
  return words;
}

void findSurvivors(const Report& report, const std::set<Site>* touched, Whereabouts& source,
                   std::vector<const KnownFinding*>& unpaired, Ancestry& ancestry) {
  StepMatcher(report, touched, source, ancestry).run(unpaired);
  std::set<const KnownFinding*> used;
  for (const auto& ancestors : ancestry) used.insert(ancestors.begin(), ancestors.end());
  std::erase_if(unpaired, [&](const KnownFinding* entry) { return used.contains(entry); });
}

}  // namespace widthlint
