#include "driver/report/Formats.h"

#include "driver/report/Json.h"
#include "driver/report/Text.h"

namespace widthlint {

std::span<const Format> formats() {
  static constexpr Format kFormats[] = {
      {"text", "diagnostics for people", writeText},
      {"json", "the full report, for scripts, `probe` and `merge`", writeJson},
  };
  return kFormats;
}

}  // namespace widthlint
