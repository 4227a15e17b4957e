#include "driver/project/FileResult.h"

#include "checks/model/LayoutJson.h"
#include "driver/project/CodeLines.h"
#include "driver/project/Packing.h"
#include "driver/report/Json.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringExtras.h"

// A result is four fields: the report without its records and the records, each ended by a NUL
// byte, and then the fragment and its faults, each packed.

namespace widthlint {
namespace {

Fragment takeFragment(llvm::StringRef& fields) {
  const std::optional<std::string> bytes = unpack(takeField(fields));
  return bytes ? decodeFragment(*bytes) : Fragment{.hasFailed = true};
}

}  // namespace

void FileResult::unpackFaults() {
  llvm::StringRef packed = packedFaults;
  if (packed.empty()) return;
  Fragment faults = takeFragment(packed);
  for (const auto [function, holder] : llvm::zip(fragment.functions, faults.functions))
    if (function.outcome) function.outcome->faults = std::move(holder.outcome->faults);
  packedFaults = std::string();
}

void FileResult::dropFaults() {
  for (Function& function : fragment.functions)
    if (function.outcome) function.outcome = Outcome();
  packedFaults = std::string();
}

FileResult failedResult(const std::string& path, const std::string& reason) {
  return {{.files = {failedFile(path, reason)}}};
}

std::string encodeResult(FileResult result) {
  Boundaries onlyRecords;
  if (!result.report.boundaries.empty())
    onlyRecords.records.swap(result.report.boundaries.begin()->second.records);
  std::string records;
  llvm::raw_string_ostream(records) << toJSON(onlyRecords);
  Fragment faults;
  for (Function& function : result.fragment.functions)
    faults.functions.push_back(
        {.outcome = Outcome{function.outcome ? std::exchange(function.outcome->faults, {})
                                             : std::vector<Candidate>()}});
  return llvm::join_items('\0', toCompactJson(result.report), records,
                          pack(encode(result.fragment)) + pack(encode(faults)));
}

std::optional<std::string> moveResult(const std::string& path, std::string bytes, MovedCode moved) {
  FileResult result = ResultDecoder().decode(path, std::move(bytes));
  // These are ABI mismatches, which are too rare to be worth moving.
  if (!result.report.findings.empty()) return std::nullopt;
  result.unpackFaults();
  relocate(result.fragment, moved);
  FileStatus& file = result.report.files.front();
  for (Gap gap : std::exchange(file.gaps, {})) {
    moved.move(gap);
    file.addGap(std::move(gap));
  }
  for (auto& [unit, boundaries] : result.report.boundaries)
    forEachSite(boundaries, [&](Site& site) { moved.move(site); });
  if (moved.hasFailed()) return std::nullopt;
  return encodeResult(std::move(result));
}

FileResult ResultDecoder::decode(const std::string& path, llvm::Expected<std::string> bytes) {
  const auto failed = [&](llvm::Error error) {
    return failedResult(path, llvm::toString(std::move(error)));
  };
  if (!bytes) return failed(bytes.takeError());
  const auto [json, rest] = llvm::StringRef(*bytes).split('\0');
  auto [records, packed] = rest.split('\0');
  auto report = readJson(json);
  if (!report) return failed(report.takeError());
  auto shared = decodeRecords(records);
  if (!shared) return failed(shared.takeError());
  if (!report->boundaries.empty()) report->boundaries.begin()->second.records = shared->records;
  Fragment fragment = takeFragment(packed);
  return {std::move(*report), std::move(fragment), packed.str()};
}

llvm::Expected<const Boundaries&> ResultDecoder::decodeRecords(llvm::StringRef text) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = recordsByText_.find(text); known != recordsByText_.end())
    return known->second;
  auto decoded = llvm::json::parse<Boundaries>(text);
  if (!decoded) return decoded.takeError();
  return recordsByText_[text] = std::move(*decoded);
}

}  // namespace widthlint
