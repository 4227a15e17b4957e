#include <gmock/gmock.h>

#include "checks/config/Formula.h"

namespace widthlint {
namespace {

using testing::HasSubstr;

/// Operations on numbers are worked out; the rest is written in prefix form.
std::string show(const Formula& formula) {
  if (formula.kind == Formula::Kind::Number) return toString(formula.number);
  std::array<Int, 3> numbers{};
  std::string text = formula.kind == Formula::Kind::Index ? "index" : formula.name;
  for (size_t index = 0; index < formula.operands.size(); ++index) {
    const std::string operand = show(formula.operands[index]);
    numbers[index] = parseInt(operand).value_or(0);
    text += " " + operand;
  }
  if (formula.kind == Formula::Kind::Operation)
    return toString(applyIdeal(formula.op, numbers[0], numbers[1], numbers[2]).value_or(0));
  return formula.operands.empty() ? text : "(" + text + ")";
}

std::string read(llvm::StringRef text) {
  llvm::Expected<Formula> formula = parseFormula(text);
  return formula ? show(*formula) : llvm::toString(formula.takeError());
}

TEST(Formula, HasThePrecedenceOfC) {
  EXPECT_EQ(read("2 + 3 * 4"), "14");
  EXPECT_EQ(read("20 - 5 - 3"), "12");
  EXPECT_EQ(read("1 << 2 + 1"), "8");
  EXPECT_EQ(read("-(7 % 4) / 1"), "-3");
  EXPECT_EQ(read("1 || 0 && 0"), "1");
  EXPECT_EQ(read("3 > 2 == 2 >= 3"), "0");
  EXPECT_EQ(read("0 ? 1 : !0 ? 2 : 3"), "2");
  EXPECT_EQ(read("min(4, max(1, 2))"), "2");
}

TEST(Formula, ReadsLimitsAndPowers) {
  EXPECT_EQ(read("2^31 - 1 == INT_MAX"), "1");
  EXPECT_EQ(read("UINT32_MAX"), "4294967295");
  EXPECT_EQ(read("0x10ull"), "16");
}

TEST(Formula, ReadsFieldsSubscriptsAndCalls) {
  EXPECT_EQ(read("$0->ne[1]"), "(index (ne $0) 1)");
  EXPECT_EQ(read("$this.size(0)"), "(size $this 0)");
  EXPECT_EQ(read("last_offset(t)"), "(last_offset t)");
}

TEST(Formula, SaysWhatItExpected) {
  EXPECT_THAT(read("rows *"), HasSubstr("a name or a number at the end"));
  EXPECT_THAT(read("(rows"), HasSubstr("expected ')'"));
  EXPECT_THAT(read("rows cols"), HasSubstr("an operator at 'cols'"));
  EXPECT_THAT(read("min(1)"), HasSubstr("two arguments"));
  EXPECT_THAT(read("3^4"), HasSubstr("a power of 2"));
  EXPECT_THAT(read("99999999999999999999"), HasSubstr("below 2^63"));
  EXPECT_THAT(read(std::string(100'000, '(')), HasSubstr("limited to 1000 characters"));
}

}  // namespace
}  // namespace widthlint
