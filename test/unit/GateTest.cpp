#include <gmock/gmock.h>

#include "driver/gate/baseline/Baseline.h"
#include "driver/report/LineHash.h"

namespace widthlint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Report reportWith(std::initializer_list<std::pair<const char*, Level>> findings) {
  Report report{.root = "/nonexistent"};
  for (const auto& [file, level] : findings) {
    ReportedFinding& finding = report.findings.emplace_back();
    finding.check = "width-narrow-offset";
    finding.fingerprint = "f00d";
    finding.site.file = file;
    finding.level = level;
  }
  return report;
}

std::vector<bool> known(const Report& before, const Report& after) {
  return recognizeFindings(after, rememberFindings(before)).isKnown;
}

std::string refusal(llvm::StringRef text) { return toString(parseBaseline(text).takeError()); }

TEST(KnownFindings, CountsCopiesInOneFile) {
  EXPECT_THAT(known(reportWith({{"a.cu", Level::High}}),
                    reportWith({{"a.cu", Level::High}, {"a.cu", Level::High}})),
              ElementsAre(true, false));
}

TEST(KnownFindings, BlamesTheCopyInTheOtherFile) {
  EXPECT_THAT(known(reportWith({{"b.cu", Level::High}}),
                    reportWith({{"a.cu", Level::High}, {"b.cu", Level::High}})),
              ElementsAre(false, true));
}

TEST(KnownFindings, OnlyARiseFromLowIsNew) {
  const Report low = reportWith({{"a.cu", Level::Low}});
  const Report medium = reportWith({{"a.cu", Level::Medium}});
  const Report high = reportWith({{"a.cu", Level::High}});
  EXPECT_THAT(known(low, medium), ElementsAre(false));
  EXPECT_THAT(known(medium, high), ElementsAre(true));
  EXPECT_THAT(known(high, medium), ElementsAre(true));
}

TEST(Baseline, ReadsBackWhatItWroteInSortedOrder) {
  const KnownFinding plain{"a.cu", "f", "width-alloc-size", "n * 4", "01", Level::Low};
  const KnownFinding odd{"caf\xE9\n\".cu", "g<1>", "width-alloc-size", "\\", "02", Level::High};
  EXPECT_THAT(llvm::cantFail(parseBaseline(formatBaseline({odd, plain}))), ElementsAre(plain, odd));
  EXPECT_THAT(llvm::cantFail(parseBaseline(formatBaseline({}))), ElementsAre());
}

TEST(Baseline, SaysWhatIsWrong) {
  EXPECT_THAT(refusal(R"({"schema": 1, "findings": []})"), HasSubstr("--write-baseline"));
  EXPECT_THAT(refusal(R"({"widthlint_baseline": 2})"), HasSubstr("it has version 2"));
  EXPECT_THAT(refusal(R"({"widthlint_baseline": 1, "findings": [{"file": 3}]})"),
              HasSubstr("findings[0].file"));
  EXPECT_THAT(refusal("{\n<<<<<<< HEAD\n"), HasSubstr("merge conflict"));
  EXPECT_THAT(refusal(std::string(1000000, '[')), HasSubstr("nested"));
}

// The expected values are those that GitHub's upload step gives.
TEST(LineHash, AgreesWithGitHub) {
  EXPECT_THAT(gitHubLineHashes(""), ElementsAre("c129715d7a2bc9a3:1"));
  for (const char* text : {"a\nb\nc\nd", "\ta \r\nb\rc\r\n  d"})
    EXPECT_THAT(gitHubLineHashes(text), ElementsAre("271789c17abda88f:1", "54703d4cd895b18:1",
                                                    "180aee12dab6264:1", "a23a3dc5e078b07b:1"));
  const std::vector<std::string> repeated = gitHubLineHashes(std::string(200, '\n'));
  EXPECT_EQ(repeated[1], repeated[0].substr(0, repeated[0].size() - 1) + "2");
}

}  // namespace
}  // namespace widthlint
