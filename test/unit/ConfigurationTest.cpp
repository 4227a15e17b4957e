#include <gmock/gmock.h>

#include "checks/config/Configuration.h"
#include "checks/config/Quantity.h"

namespace widthlint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Configuration parsed(llvm::StringRef text) {
  auto configuration = parseConfiguration(text, "/p/c.yaml");
  if (configuration) return *configuration;
  ADD_FAILURE() << llvm::toString(configuration.takeError());
  return {};
}

std::string errorOf(llvm::StringRef text) {
  return llvm::toString(parseConfiguration(text, "/p/c.yaml").takeError());
}

std::string shown(std::optional<Int> value) { return value ? toString(*value) : "refused"; }

TEST(Configuration, ReadsEveryKey) {
  const Configuration configuration = parsed(R"(
version: 1
level: low
checks: [-width-zero-divisor]
include-dirs: [include, ../shared, /opt/sdk]
defines: USE_FP16=1
largest-buffer: 24 GiB
typical-bounds: {head_dim: 256}
assumed-bounds:
  "num_*": 2^16 - 1
outer-axes: [frames, "*_views"]
functions:
  - {name: REQUIRE, ensures: $0}
  - {name: Matrix::rows, size: dimension}
  - {name: grab, allocates: [1, 2], returns: $1}
)");
  const Settings& settings = configuration.settings;
  EXPECT_EQ(settings.level, Level::Low);
  EXPECT_THAT(settings.disabledChecks, ElementsAre("width-zero-divisor"));
  EXPECT_THAT(configuration.includeFolders, ElementsAre("/p/include", "/shared", "/opt/sdk"));
  EXPECT_THAT(configuration.defines, ElementsAre("USE_FP16=1"));
  EXPECT_EQ(toString(settings.largestBuffer), "25769803776");
  ASSERT_EQ(settings.typicalBounds.size(), 1U);
  EXPECT_EQ(toString(settings.typicalBounds[0].most), "256");
  ASSERT_EQ(settings.assumedBounds.size(), 1U);
  EXPECT_EQ(settings.assumedBounds[0].pattern, "num_*");
  EXPECT_EQ(toString(settings.assumedBounds[0].most), "65535");
  EXPECT_THAT(settings.outerAxes, ElementsAre("frames", "*_views"));
  ASSERT_EQ(settings.functions.size(), 3U);
  EXPECT_EQ(settings.functions[0].ensures, "$0");
  EXPECT_EQ(settings.functions[1].size, InputKind::Dimension);
  EXPECT_THAT(settings.functions[2].allocates, ElementsAre(1, 2));
  EXPECT_EQ(settings.functions[2].returns, "$1");
}

TEST(Configuration, AListThatStartsWithACheckMeansOnlyThose) {
  const auto disabled = parsed("checks: width-l*, -width-loop-counter").settings.disabledChecks;
  EXPECT_FALSE(disabled.contains("width-late-widening"));
  EXPECT_FALSE(disabled.contains("width-launch-size"));
  EXPECT_TRUE(disabled.contains("width-loop-counter"));
  EXPECT_TRUE(disabled.contains("width-narrow-offset"));
}

TEST(Configuration, ReadsFilesAsEditorsSaveThem) {
  EXPECT_EQ(parsed("").settings.level, Level::Medium);
  EXPECT_EQ(parsed("# nothing yet\nexclude:\n").settings.level, Level::Medium);
  EXPECT_EQ(parsed("\xEF\xBB\xBF---\r\nlevel: 'high'  # why\r\n...\r\n").settings.level,
            Level::High);
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string("level: high")) utf16 += {c, '\0'};
  EXPECT_EQ(parsed(utf16).settings.level, Level::High);
  const Settings shared =
      parsed("typical-bounds: &b {n: 1, m: 2}\nassumed-bounds: {<<: *b, n: 3}").settings;
  ASSERT_EQ(shared.assumedBounds.size(), 2U);
  EXPECT_EQ(toString(shared.assumedBounds[0].most), "3");
}

TEST(Configuration, ErrorsNameThePlaceAndTheRemedy) {
  EXPECT_EQ(errorOf("version: 1\nlevle: low"),
            "/p/c.yaml:2:1: unknown key 'levle'; did you mean 'level'?");
  EXPECT_EQ(errorOf("future: 1\nversion: 2"),
            "/p/c.yaml:2:10: this widthlint reads version 1, not '2'");
  EXPECT_THAT(errorOf("level: all"), HasSubstr("expected one of: high, medium, low"));
  EXPECT_THAT(errorOf("checks: -loop-counter"), HasSubstr("did you mean 'width-loop-counter'?"));
  EXPECT_THAT(errorOf("level: low\nlevel: high"), HasSubstr("2:1: 'level' is given twice"));
  EXPECT_THAT(errorOf("level:low"), HasSubstr("a space after the colon"));
  EXPECT_THAT(errorOf("largest-buffer: 80"), HasSubstr("with its unit"));
  EXPECT_THAT(errorOf("assumed-bounds: {n: -1}"), HasSubstr("expected a whole number"));
  EXPECT_THAT(errorOf("exclude:\n - *.cu"), HasSubstr("put it in quotes"));
  EXPECT_THAT(errorOf("functions: [{name: f, ensure: $0}]"), HasSubstr("did you mean 'ensures'?"));
  EXPECT_THAT(errorOf("functions: [{name: f}]"), HasSubstr("say what 'f' does"));
  EXPECT_THAT(errorOf("level: low\n---\nlevel: high"), HasSubstr("a second YAML document"));
  EXPECT_THAT(errorOf("exclude: [a"), HasSubstr("invalid YAML"));
  EXPECT_THAT(errorOf("exclude: " + std::string(100000, '[')), HasSubstr("nested deeper"));
}

TEST(Configuration, ExcludesFollowGitignoreSyntax) {
  const Configuration configuration =
      parsed("exclude: [vendor/, /top.cu, '*.gen.cu', '!keep.gen.cu', 'src/**/old', 'x/**']");
  for (const char* path : {"/p/vendor/a.cu", "/p/a/vendor/b/c.cu", "/p/top.cu", "/p/a/k.gen.cu",
                           "/p/src/old/k.cu", "/p/src/a/b/old/k.cu", "/p/x/y/k.cu"})
    EXPECT_TRUE(configuration.isExcluded(path)) << path;
  for (const char* path : {"/p/vendor", "/p/a/top.cu", "/p/keep.gen.cu", "/p/a/src/old/k.cu",
                           "/p/x", "/other/vendor/a.cu", "/pp/vendor/a.cu"})
    EXPECT_FALSE(configuration.isExcluded(path)) << path;
}

TEST(Configuration, ReadsNumbersWithoutGuessing) {
  EXPECT_EQ(shown(parseCount("1_000")), "1000");
  EXPECT_EQ(shown(parseCount("010")), "10");
  EXPECT_EQ(shown(parseCount("0xffff")), "65535");
  EXPECT_EQ(shown(parseCount("INT_MAX - 1")), "2147483646");
  EXPECT_EQ(shown(parseCount("2^64-1")), "18446744073709551615");
  for (const char* text : {"", "2^64", "2^200", "1.5", "1,000", "5-", "-5"})
    EXPECT_EQ(shown(parseCount(text)), "refused") << text;
  EXPECT_EQ(shown(parseBytes("1.5KiB")), "1536");
  EXPECT_EQ(shown(parseBytes("80 gb")), "80000000000");
  for (const char* text : {"80", "0 GiB", "GiB", "1,5 GiB", "99999999999 TiB"})
    EXPECT_EQ(shown(parseBytes(text)), "refused") << text;
}

}  // namespace
}  // namespace widthlint
