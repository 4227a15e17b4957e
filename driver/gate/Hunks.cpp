#include "driver/gate/Hunks.h"

#include "checks/config/Words.h"
#include "driver/gate/Widening.h"
#include "driver/report/LineDiff.h"

namespace widthlint {
namespace {

using llvm::StringRef;

/// The lines that have code, by number.
std::map<unsigned, std::string> codeOf(const Scan* scan) {
  std::map<unsigned, std::string> lines;
  if (!scan) return lines;
  for (const SourceToken& token : scan->tokens()) {
    lines[token.line].append(token.indent, ' ');
    // A string of many lines may hold a kernel.
    unsigned number = token.line;
    for (const StringRef line : llvm::split(token.text, '\n'))
      lines[number++].append(line.rtrim('\r')).append(" ");
  }
  return lines;
}

std::string joined(const std::map<unsigned, std::string>& lines) {
  std::string text;
  for (const std::string& line : llvm::make_second_range(lines)) text += line + "\n";
  return text;
}

}  // namespace

bool Hunks::Hunk::covers(const Site& site) const {
  return !added.empty() && first <= std::max(site.line, site.endLine) && site.line <= last;
}

const std::vector<Hunks::Hunk>& Hunks::of(const std::string& path) {
  const auto [entry, isNew] = hunks_.try_emplace(path);
  if (!isNew) return entry->second;
  const std::optional<std::string> earlier = earlierPathOf_(path);
  const Scan* before = earlier ? scans_.at(Side::Before, *earlier) : nullptr;
  const Scan* after = scans_.at(Side::After, path);
  if (!after || before == after) return entry->second;
  const BySide<std::map<unsigned, std::string>> code{codeOf(before), codeOf(after)};
  const BySide<std::string> text{joined(code.before), joined(code.after)};
  const BySide<std::vector<std::pair<unsigned, std::string>>> lines{
      {code.before.begin(), code.before.end()}, {code.after.begin(), code.after.end()}};
  const LineDiff diff(text.before, text.after);
  for (const LineDiff::Change& change : diff.changes()) {
    Hunk& hunk = entry->second.emplace_back();
    for (size_t at = change.oldBegin; at < change.oldEnd; ++at)
      hunk.removed.push_back(lines.before[at].second);
    for (size_t at = change.newBegin; at < change.newEnd; ++at) hunk.added.insert(lines.after[at]);
    if (!lines.after.empty())
      hunk.first = lines.after[std::min(change.newBegin, lines.after.size() - 1)].first;
    hunk.last = hunk.added.empty() ? hunk.first : hunk.added.rbegin()->first;
  }
  return entry->second;
}

bool Hunks::touches(const Site& site) {
  return llvm::any_of(of(site.file), [&](const Hunk& hunk) { return hunk.covers(site); });
}

bool Hunks::narrows(const Site& site, const TraceStep& step) {
  // The cast may only have moved to the declaration of its operand.
  if (step.bits >= kInt64.bits && !step.narrow) return false;
  const auto loses = [&](StringRef before, StringRef after) {
    return dropsWidening(before, after) && isAtDifference(step.text, before, after);
  };
  return llvm::any_of(of(site.file), [&](const Hunk& hunk) {
    if (!hunk.covers(site)) return false;
    // A formatter may have joined the lines, once the cast was gone.
    if (loses(llvm::join(hunk.removed, ""), llvm::join(llvm::make_second_range(hunk.added), "")))
      return true;
    for (const auto& [number, line] : hunk.added)
      if (site.line <= number && number <= std::max(site.line, site.endLine) &&
          llvm::any_of(hunk.removed, [&](StringRef old) { return loses(old, line); }))
        return true;
    return false;
  });
}

std::optional<Site> Hunks::nearestTo(llvm::ArrayRef<TraceStep> steps,
                                     const std::set<std::string>& suspects) {
  for (const bool mustBeNarrow : {true, false})
    for (const TraceStep& step : steps)
      for (const Hunk& hunk : of(step.site.file))
        if ((step.narrow || !mustBeNarrow) && hunk.covers(step.site))
          return hunk.first <= step.site.line ? step.site : Site{step.site.file, hunk.first};

  std::set<StringRef> words;
  std::set<std::string> files = suspects;
  for (const TraceStep& step : steps) {
    forEachWord(step.text, [&](StringRef word) { words.insert(word); });
    files.insert(step.site.file);
  }
  std::optional<Site> best;
  std::tuple<bool, size_t, int> bestRank;
  for (const std::string& file : files)
    for (const Hunk& hunk : of(file)) {
      std::set<StringRef> shared;
      for (const std::string& line :
           llvm::concat<const std::string>(hunk.removed, llvm::make_second_range(hunk.added)))
        forEachWord(line, [&](StringRef word) {
          if (words.contains(word)) shared.insert(word);
        });
      int distance = INT_MAX;
      bool isInFunction = false;
      for (const TraceStep& step : steps) {
        if (step.site.file != file) continue;
        distance = std::min(distance, std::abs(static_cast<int>(step.site.line - hunk.first)));
        for (const Declaration* around : scans_.at(Side::After, file)->at(step.site.line))
          isInFunction |= around->lines.first <= hunk.last && hunk.first <= around->lines.last;
      }
      const std::tuple rank(isInFunction, shared.size(), -distance);
      if (!best || rank > bestRank)
        std::tie(best, bestRank) = std::tuple(Site{file, hunk.first}, rank);
    }
  return best;
}

}  // namespace widthlint
