#pragma once

#include <mutex>

#include "checks/link/Fragment.h"
#include "driver/report/Report.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace widthlint {

/// What a worker sends back for one file, and the cache keeps.
struct FileResult {
  Report report;
  Fragment fragment;  ///< Its outcomes lack their faults, except while they are unpacked.
  /// A large project's faults take gigabytes, and only the link step of their own file reads them.
  std::string packedFaults;
  std::string digest;  ///< Of all this and the file's configuration. Empty without a cache.

  void unpackFaults();
  void dropFaults();
};

FileResult failedResult(const std::string& path, const std::string& reason);

std::string encodeResult(FileResult result);

class MovedCode;

/// The encoded result with its positions moved. Nothing if one of them cannot be.
std::optional<std::string> moveResult(const std::string& path, std::string bytes, MovedCode moved);

/// Safe to share between threads.
class ResultDecoder {
 public:
  /// An error, or bytes that cannot be read, give the report of a failed file.
  FileResult decode(const std::string& path, llvm::Expected<std::string> bytes);

 private:
  llvm::Expected<const Boundaries&> decodeRecords(llvm::StringRef text);

  std::mutex mutex_;
  /// Files with the same headers have the same records, which can outweigh all their findings.
  llvm::StringMap<Boundaries> recordsByText_;
};

}  // namespace widthlint
