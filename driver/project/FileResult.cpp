#include "driver/project/FileResult.h"

#include "checks/model/LayoutJson.h"
#include "driver/report/Json.h"
#include "llvm/ADT/StringExtras.h"

// A result is three fields with a NUL byte between them: the report without its records, the
// records, and the fragment.

namespace widthlint {

FileResult failedResult(const std::string& path, const std::string& reason) {
  return {{.files = {failedFile(path, reason)}}};
}

std::string encodeResult(FileResult result) {
  Boundaries onlyRecords;
  if (!result.report.boundaries.empty())
    onlyRecords.records.swap(result.report.boundaries.begin()->second.records);
  std::string records;
  llvm::raw_string_ostream(records) << toJSON(onlyRecords);
  return llvm::join_items('\0', toCompactJson(result.report), records, encode(result.fragment));
}

FileResult ResultDecoder::decode(const std::string& path, llvm::Expected<std::string> bytes) {
  const auto failed = [&](llvm::Error error) {
    return failedResult(path, llvm::toString(std::move(error)));
  };
  if (!bytes) return failed(bytes.takeError());
  const auto [json, rest] = llvm::StringRef(*bytes).split('\0');
  const auto [records, fragment] = rest.split('\0');
  auto report = readJson(json);
  if (!report) return failed(report.takeError());
  auto shared = decodeRecords(records);
  if (!shared) return failed(shared.takeError());
  if (!report->boundaries.empty()) report->boundaries.begin()->second.records = shared->records;
  return {std::move(*report), decodeFragment(fragment)};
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
