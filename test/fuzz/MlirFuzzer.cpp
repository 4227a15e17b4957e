#include "checks/frontend/abi/ir/Consumer.h"
#include "checks/rules/AbiMismatch.h"
#include "driver/report/ByteMap.h"

// Whatever is read agrees with itself, and can be compared with anything else that was read.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace widthlint;
  const auto functions = llvm::expectedToOptional(readMlirConsumer({{data, size}, "fuzz.mlir"}));
  if (!functions) return 0;
  for (const Signature& function : *functions) {
    if (!compareCall(function, function, Crossing::Descriptor).findings.empty()) abort();
    Signature reversed = function;
    std::ranges::reverse(reversed.slots);
    for (const Finding& finding : compareCall(reversed, function, Crossing::Descriptor).findings)
      if (finding.layouts) byteMap(*finding.layouts);
  }
  return 0;
}
