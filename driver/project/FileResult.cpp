#include "driver/project/FileResult.h"

#include "checks/model/LayoutJson.h"
#include "driver/project/CodeLines.h"
#include "driver/report/Json.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"

// A result is four fields: the report without its records and the records, each ended by a NUL
// byte, and then the fragment and its faults, each packed.

namespace widthlint {
namespace {

namespace zstd = llvm::compression::zstd;

/// "PACKED_SIZE SIZE BYTES".
std::string pack(const std::string& bytes) {
  llvm::SmallVector<uint8_t> packed;
  zstd::compress(llvm::arrayRefFromStringRef(bytes), packed, zstd::BestSpeedCompression);
  return std::to_string(packed.size()) + " " + std::to_string(bytes.size()) + " " +
         llvm::toStringRef(packed).str();
}

/// Takes one packed field off the front. It comes from this program, or has passed a checksum.
Fragment unpack(llvm::StringRef& fields) {
  size_t packedSize = 0;
  size_t size = 0;
  for (size_t* number : {&packedSize, &size})
    if (!fields.consumeInteger(10, *number)) fields.consume_front(" ");
  const llvm::StringRef packed =
      std::exchange(fields, fields.substr(packedSize)).take_front(packedSize);
  llvm::SmallVector<uint8_t> bytes;
  if (llvm::errorToBool(zstd::decompress(llvm::arrayRefFromStringRef(packed), bytes, size)))
    return {.hasFailed = true};
  return decodeFragment(llvm::toStringRef(bytes));
}

}  // namespace

void FileResult::unpackFaults() {
  llvm::StringRef packed = packedFaults;
  if (packed.empty()) return;
  Fragment faults = unpack(packed);
  for (const auto [function, holder] : llvm::zip(fragment.functions, faults.functions))
    if (function.outcome) function.outcome->faults = std::move(holder.outcome->faults);
  packedFaults = std::string();
}

void FileResult::dropFaults() {
  for (Function& function : fragment.functions)
    if (function.outcome) function.outcome = Outcome();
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
  Fragment fragment = unpack(packed);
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
