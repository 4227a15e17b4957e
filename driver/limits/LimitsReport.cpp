#include "driver/limits/LimitsReport.h"

#include "driver/report/Describe.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

enum class Status { Fails, Undecided, HasNoLimit };

/// The worst news comes first.
int rankOf(Status status) {
  if (status == Status::Fails) return 0;
  return status == Status::Undecided ? 1 : 2;
}

Status statusOf(const EntryLimit& row) {
  return row.failure ? Status::Fails : row.gaps.empty() ? Status::HasNoLimit : Status::Undecided;
}

}  // namespace

void sortRows(std::vector<EntryLimit>& rows) {
  std::ranges::sort(rows, {}, [](const EntryLimit& row) {
    return std::tuple(rankOf(statusOf(row)), row.failure ? row.failure->bytes : 0, row.site,
                      row.layout, row.grows);
  });
}

std::string describeConditions(const EntryLimit& row) {
  std::vector<std::string> conditions = row.layout;
  if (row.failure) llvm::append_range(conditions, row.failure->when);
  return conditions.empty() ? "" : "if " + llvm::join(conditions, " and ");
}

std::string describeGrowingSize(const EntryLimit& row) { return row.grows.value_or("any size"); }

const std::string& ownerOf(const LimitCause& cause) {
  return cause.kernel ? *cause.kernel : cause.function;
}

std::string describeGrowth(const EntryLimit& row) {
  const std::string conditions = describeConditions(row);
  return describeGrowingSize(row) + (conditions.empty() ? "" : ", " + conditions);
}

std::string describeSizes(const EntryLimit& row) {
  const auto items = llvm::map_range(
      row.sizes, [](const auto& size) { return size.first + " = " + toString(size.second); });
  return llvm::join(items, ", ");
}

std::string describeLackOfFailure(const EntryLimit& row) {
  if (!row.gaps.empty()) return "undecided";
  return row.largestAccepted
             ? "right up to " + toString(*row.largestAccepted) + ", and refuses more"
             : "no limit";
}

std::string describeCause(const LimitCause& cause) {
  const std::string& owner = ownerOf(cause);
  return (owner.empty() ? "" : owner + ", ") + placeOf(cause.site) + ": " + cause.message;
}

std::string describeGaps(const EntryLimit& row) {
  if (row.gaps.empty()) return "";
  const Gap& gap = row.gaps.front();
  return placeOf({gap.file, gap.line}) + ": " + gap.reason +
         (row.gaps.size() > 1 ? " (and " + std::to_string(row.gaps.size() - 1) + " more)" : "");
}

std::string describeTotals(const LimitsReport& report) {
  std::map<Site, Status> entries;
  for (const EntryLimit& row : report.rows) {
    Status& status = entries.try_emplace(row.site, statusOf(row)).first->second;
    status = std::ranges::min(status, statusOf(row), {}, rankOf);
  }
  std::vector<std::string> parts;
  for (const auto& [status, words] : {std::pair(Status::Fails, " with a limit"),
                                      {Status::Undecided, " undecided"},
                                      {Status::HasNoLimit, " never wrong"}})
    if (const auto count = llvm::count(llvm::make_second_range(entries), status); count > 0)
      parts.push_back(std::to_string(count) + words);
  std::string text = counted(entries.size(), "entry point");
  if (!parts.empty()) text += ": " + llvm::join(parts, ", ");
  if (!report.failedFiles.empty())
    text += "; " + counted(report.failedFiles.size(), "file") + " not analyzed";
  return text;
}

}  // namespace widthlint
