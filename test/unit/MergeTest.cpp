#include <gmock/gmock.h>

#include <random>

#include "checks/grade/RootCauses.h"
#include "driver/report/Json.h"
#include "driver/report/Merge.h"

namespace widthlint {
namespace {

Site lineOf(unsigned line) { return {"k.h", line, 1}; }

/// A unit's finding at `line`, whose narrow step is at `narrowLine`, in the function at `entry`.
ReportedFinding findingOf(const std::string& unit, Level level, unsigned line, unsigned narrowLine,
                          unsigned entry = 100) {
  ReportedFinding finding;
  finding.unit = unit;
  finding.level = level;
  finding.reasons = {because(ReasonKind::OrdinarySizes)};
  finding.site = lineOf(line);
  finding.trace.push_back({Stage::Offset, lineOf(narrowLine), 32, true});
  finding.entry = lineOf(entry);
  return finding;
}

Report unitOf(std::vector<ReportedFinding> findings, std::vector<Site> judged = {}) {
  Report report;
  report.findings = std::move(findings);
  report.judgedInContext = std::move(judged);
  return report;
}

TEST(Merge, ReportsABugOnceAtItsHighestLevel) {
  const Report report = mergeReports({unitOf({findingOf("a", Level::Medium, 1, 2)}),
                                      unitOf({findingOf("b", Level::High, 1, 3)}),
                                      unitOf({findingOf("c", Level::Low, 3, 4)})});
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].unit, "b");
}

TEST(Merge, KeepsBugsThatShareOnlyATypeAlias) {
  const Report report = mergeReports(
      {unitOf({findingOf("a", Level::High, 1, 9)}), unitOf({findingOf("b", Level::High, 2, 9)})});
  EXPECT_EQ(report.findings.size(), 2U);
}

TEST(Merge, KeepsWhatOneUnitToldApart) {
  const auto unit = [](const std::string& name) {
    return unitOf({findingOf(name, Level::High, 1, 9), findingOf(name, Level::High, 2, 9)});
  };
  EXPECT_EQ(mergeReports({unit("a"), unit("b")}).findings.size(), 2U);
}

TEST(Merge, AResultInContextReplacesTheResultAlone) {
  const Report report = mergeReports(
      {unitOf({findingOf("k.h", Level::High, 1, 1, 50), findingOf("k.h", Level::Low, 2, 2, 60)}),
       unitOf({}, {lineOf(50)})});
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(report.findings[0].site.line, 2U);
}

TEST(Merge, ShardsGiveTheUnsplitReport) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    const auto pick = [&](unsigned count) { return static_cast<unsigned>(random() % count); };
    std::vector<Report> units;
    std::vector<Report> split[3];
    for (unsigned i = 0; i < 8; ++i) {
      Report unit = unitOf({});
      for (unsigned n = pick(4); n > 0; --n)
        unit.findings.push_back(findingOf(std::to_string(i), static_cast<Level>(pick(3)),
                                          (2 * n) + pick(2), pick(10), 100 + pick(4)));
      units.push_back(unit);
      split[pick(3)].push_back(unit);
    }
    std::vector<Report> shards;
    shards.reserve(3);
    for (unsigned i = 0; i < 3; ++i)
      shards.push_back(
          llvm::cantFail(readJson(toCompactJson(mergeReports(split[i], Shard{i + 1, 3})))));
    ASSERT_EQ(toCompactJson(mergeReports(shards)), toCompactJson(mergeReports(units))) << seed;
  }
}

TEST(RootCauses, OnlyAnAllocationOfTheSameValueMakesAGroupNearCompute) {
  const auto isNearAfter = [](bool sizesBuffer, unsigned line) {
    Candidate leader{{.site = lineOf(1), .isNearCompute = false}};
    Candidate member{{.site = lineOf(line), .isNearCompute = true, .sizesBuffer = sizesBuffer}};
    member.finding.level = Level::Medium;
    absorb(leader, member);
    return leader.finding.isNearCompute;
  };
  EXPECT_TRUE(isNearAfter(true, 1));
  EXPECT_FALSE(isNearAfter(true, 2));
  EXPECT_FALSE(isNearAfter(false, 1));
}

}  // namespace
}  // namespace widthlint
