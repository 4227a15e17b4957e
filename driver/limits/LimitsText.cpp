#include "driver/limits/LimitsReport.h"
#include "driver/report/Describe.h"
#include "driver/report/Styled.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

using Colors = llvm::raw_ostream::Colors;

/// Of each kind, so that the first run on a large project fills a screen or two.
constexpr size_t kMostFailures = 8;
constexpr size_t kMostOthers = 4;
/// A rejected launch is loud and mostly cheap, and would crowd the silent failures out.
constexpr size_t kMostRejectedLaunches = 2;

void writeItem(std::string_view label, const std::string& text, llvm::raw_ostream& out) {
  if (!text.empty()) out << "  " << Styled{std::string(label)} << printable(text) << '\n';
}

/// "a, b, c and 4 more".
std::string listOf(llvm::ArrayRef<const EntryLimit*> rows) {
  llvm::SetVector<llvm::StringRef> names;
  for (const EntryLimit* row : rows) names.insert(row->entry);
  const auto listed = names.getArrayRef().take_front(kMostOthers);
  return llvm::join(listed, ", ") +
         (listed.size() < names.size()
              ? " and " + std::to_string(names.size() - listed.size()) + " more"
              : "");
}

/// Callers of one kernel, and launchers of one family, repeat each other's limit.
std::vector<std::vector<const EntryLimit*>> groupsOf(const LimitsReport& report, bool keepsApart) {
  std::vector<std::vector<const EntryLimit*>> groups;
  std::map<std::tuple<std::string, Int, std::vector<std::string>>, size_t> known;
  for (const EntryLimit& row : report.rows) {
    size_t index = groups.size();
    if (const auto& failure = row.failure; failure && !keepsApart) {
      const LimitCause& cause = failure->cause;
      const bool isLaunch = failure->effect == Effect::RejectedLaunch;
      index = known
                  .try_emplace({isLaunch ? cause.message : placeOf(cause.site), failure->size,
                                isLaunch ? std::vector<std::string>() : row.layout},
                               index)
                  .first->second;
    }
    if (index == groups.size()) groups.emplace_back();
    groups[index].push_back(&row);
  }
  return groups;
}

void writeFailure(llvm::ArrayRef<const EntryLimit*> rows, const EntryLimit::Failure& failure,
                  llvm::raw_ostream& out) {
  const EntryLimit& row = *rows.front();
  out << Styled{printable(placeOf(row.site) + ": " + failure.summary)} << '\n';
  const std::string growth = describeGrowth(row);
  std::string limit = "none of its calls is right";
  if (row.grows && failure.size > 1)
    limit = *row.grows + " <= " + toString(failure.size - 1) + growth.substr(row.grows->size());
  out << "  " << Styled{"limit:  "} << printable(limit) << "; then "
      << Styled{describeEffect(failure.effect),
                failure.effect == Effect::SilentCorruption ? Colors::RED : Colors::YELLOW}
      << '\n';
  writeItem("cause:  ", describeCause(failure.cause) + " [" + failure.cause.check + "]", out);
  writeItem("gap:    ", row.gaps.empty() ? "" : "it may fail earlier: " + describeGaps(row), out);
  writeItem("also:   ", listOf(rows.drop_front()), out);
  out << '\n';
}

void writeOther(const EntryLimit& row, llvm::raw_ostream& out) {
  std::string text = placeOf(row.site) + ": " + row.entry + ": " + describeGrowth(row) + ": " +
                     describeLackOfFailure(row);
  if (!row.sizes.empty()) text += " (" + describeSizes(row) + ")";
  out << printable(text) << '\n';
  writeItem("gap:    ", describeGaps(row), out);
}

}  // namespace

void writeLimitsText(const LimitsReport& report, bool showsAll, llvm::raw_ostream& out) {
  size_t failures = 0;
  size_t rejected = 0;
  size_t undecided = 0;
  size_t proved = 0;
  size_t hidden = 0;
  for (const std::vector<const EntryLimit*>& rows : groupsOf(report, showsAll)) {
    const EntryLimit& row = *rows.front();
    size_t& shown = row.failure ? failures : row.gaps.empty() ? proved : undecided;
    const bool isRejected = row.failure && row.failure->effect == Effect::RejectedLaunch;
    if (!showsAll && ((isRejected && rejected++ >= kMostRejectedLaunches) ||
                      shown++ >= (row.failure ? kMostFailures : kMostOthers)))
      hidden += rows.size();
    else if (row.failure)
      writeFailure(rows, *row.failure, out);
    else
      writeOther(row, out);
  }
  for (const std::string& remark : report.remarks) out << printable(remark) << '\n';
  out << Styled{describeTotals(report)} << '\n';
  if (hidden > 0)
    out << counted(hidden, "more row")
        << ": --all shows them, and --entry, --set and --grow ask about one call\n";
}

}  // namespace widthlint
