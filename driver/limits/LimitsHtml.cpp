#include <cmath>

#include "driver/limits/LimitsReport.h"
#include "driver/report/Describe.h"
#include "driver/report/Page.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint {
namespace {

using llvm::json::Array;
using llvm::json::Object;

/// The memory axis, in doublings: from 1 MiB to 16 TiB, with a tick at every fourth.
constexpr int kFirstExponent = 20;
constexpr int kLastExponent = 44;
constexpr int kExponentsPerTick = 4;

/// In percent of the axis.
std::string placeOnAxis(Int bytes) {
  const double share = (std::log2(static_cast<double>(std::max<Int>(bytes, 1))) - kFirstExponent) /
                       (kLastExponent - kFirstExponent);
  return llvm::formatv("{0:F1}", 100 * std::clamp(share, 0.0, 1.0));
}

Object rowView(const EntryLimit& row) {
  Array gaps;
  for (const Gap& gap : row.gaps)
    gaps.push_back(validUtf8(placeOf({gap.file, gap.line}) + ": " + gap.reason));
  Object view{{"entry", validUtf8(row.entry)},
              {"place", validUtf8(placeOf(row.site))},
              {"grows", validUtf8(describeGrowingSize(row))},
              {"growth", validUtf8(describeGrowth(row))},
              {"conditions", validUtf8(describeConditions(row))},
              {"sizes", validUtf8(describeSizes(row))},
              {"status", describeLackOfFailure(row)},
              {"hasGaps", !gaps.empty()},
              {"gaps", std::move(gaps)}};
  if (!row.failure) return view;
  const EntryLimit::Failure& failure = *row.failure;
  view["summary"] = validUtf8(failure.summary);
  view["first"] = toString(failure.size);
  view["memory"] = roughBytes(failure.bytes);
  view["at"] = placeOnAxis(failure.bytes);
  view["effect"] = std::string(toString(failure.effect));
  view["effectText"] = describeEffect(failure.effect);
  view["owner"] = validUtf8(ownerOf(failure.cause));
  view["cause"] = validUtf8(describeCause(failure.cause));
  return view;
}

}  // namespace

void writeLimitsHtml(const LimitsReport& report, llvm::raw_ostream& out) {
  Array failures;
  Array others;
  for (const EntryLimit& row : report.rows)
    (row.failure ? failures : others).push_back(rowView(row));
  Array ticks;
  for (int exponent = kFirstExponent; exponent <= kLastExponent; exponent += kExponentsPerTick)
    ticks.push_back(Object{{"at", placeOnAxis(powerOfTwo(exponent))},
                           {"label", roughBytes(powerOfTwo(exponent))}});
  Array remarks;
  for (const std::string& remark : report.remarks) remarks.push_back(validUtf8(remark));
  for (const FileStatus& file : report.failedFiles)
    remarks.push_back(validUtf8(file.path + ": " + describeGap(file)));
  Object view{{"total", describeTotals(report)},
              {"remarks", std::move(remarks)},
              {"leader", failures.empty() ? llvm::json::Value(false) : failures.front()},
              {"ticks", std::move(ticks)},
              {"budget", roughBytes(report.largestBuffer)},
              {"budgetAt", placeOnAxis(report.largestBuffer)},
              {"hasOthers", !others.empty()}};
  // The first failure is often a rejected launch, which users notice. So the first silent one is
  // shown too.
  const auto silent = llvm::find_if(report.rows, [](const EntryLimit& row) {
    return row.failure && row.failure->effect == Effect::SilentCorruption;
  });
  if (silent != report.rows.end() && silent != report.rows.begin())
    view["silent"] = rowView(*silent);
  view["failures"] = std::move(failures);
  view["others"] = std::move(others);
  writePage("limits", report.root, std::move(view), out);
}

}  // namespace widthlint
