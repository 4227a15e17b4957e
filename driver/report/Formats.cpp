#include "driver/report/Formats.h"

#include "driver/report/GitHub.h"
#include "driver/report/GitLab.h"
#include "driver/report/Html.h"
#include "driver/report/Json.h"
#include "driver/report/Lintrunner.h"
#include "driver/report/Markdown.h"
#include "driver/report/Sarif.h"
#include "driver/report/Text.h"

namespace widthlint {

std::span<const Format> formats() {
  static constexpr Format kFormats[] = {
      {"text", "diagnostics for people", writeText},
      {"json", "the full report, for scripts, `probe` and `merge`", writeJson},
      {"html", "one page that filters the findings and draws their chains", writeHtml},
      {"sarif", "SARIF 2.1.0, for code scanning and viewers", writeSarif},
      {"github", "annotations and a job summary in GitHub Actions", writeGitHub},
      {"gitlab", "a GitLab Code Quality report", writeGitLab},
      {"lintrunner", "JSON Lines for lintrunner; the exit status is 0 with findings too",
       writeLintrunner, true},
      {"markdown", "a table for a comment or a summary", writeMarkdown},
  };
  return kFormats;
}

}  // namespace widthlint
