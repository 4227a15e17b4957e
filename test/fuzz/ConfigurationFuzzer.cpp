#include "checks/config/Configuration.h"
#include "checks/config/Suppressions.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const llvm::StringRef text(data, size);
  widthlint::findSuppressions(text);
  if (auto read = llvm::expectedToOptional(widthlint::parseConfiguration(text, "/p/c.yaml")))
    read->isExcluded("/p/src/vendor/kernel.cu");
  return 0;
}
