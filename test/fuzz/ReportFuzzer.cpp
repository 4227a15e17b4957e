#include "driver/report/Formats.h"
#include "driver/report/Json.h"
#include "driver/report/Merge.h"
#include "llvm/Support/raw_ostream.h"

// Whatever is read can be merged and written in every format, and its JSON can be read again.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace widthlint;
  const auto read = llvm::expectedToOptional(readJson({data, size}));
  if (!read) return 0;
  llvm::consumeError(checkMergeable({*read}));
  Report merged = mergeReports({*read, *read});
  merged.root = "/nonexistent";
  for (const Format& format : formats()) format.write(merged, llvm::nulls());
  if (llvm::errorToBool(readJson(toCompactJson(merged)).takeError())) abort();
  return 0;
}
