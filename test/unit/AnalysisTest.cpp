#include <gtest/gtest.h>

#include <random>

#include "checks/analysis/Examiner.h"
#include "checks/analysis/Interval.h"
#include "checks/analysis/Polynomial.h"
#include "checks/analysis/Ranges.h"
#include "checks/model/Builder.h"
#include "checks/sizes/SizeModel.h"

namespace widthlint {
namespace {

constexpr std::array kBinaryOps{Op::Add,  Op::Sub,       Op::Mul,   Op::Div,     Op::Rem, Op::Shl,
                                Op::Shr,  Op::And,       Op::Or,    Op::Xor,     Op::Min, Op::Max,
                                Op::Less, Op::LessEqual, Op::Equal, Op::NotEqual};

class Randomized : public testing::Test {
 protected:
  Int between(Int low, Int high) { return low + Int{random_()} % (high - low + 1); }

  Interval interval(Int reach) {
    const Int low = between(-reach, reach);
    return {low, between(low, reach)};
  }

 private:
  std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed): failures must repeat.
};

TEST_F(Randomized, AResultLiesInTheRangeOfItsOperation) {
  for (int round = 0; round < 50'000; ++round) {
    const Op op = kBinaryOps[round % kBinaryOps.size()];
    const Interval a = interval(powerOfTwo(between(1, 40)));
    const Interval b = interval(powerOfTwo(between(1, 8)));
    const Int x = between(a.low, a.high);
    const Int y = between(b.low, b.high);
    const std::optional<Int> result = applyIdeal(op, x, y);
    if (!result || !Interval::point(*result).isPoint()) continue;
    ASSERT_TRUE(resultRange(op, kInt64, a, b, {}).contains(*result))
        << "operation " << static_cast<int>(op) << " of " << toString(x) << ", " << toString(y);
  }
}

TEST_F(Randomized, AConversionLiesInItsRange) {
  for (int round = 0; round < 10'000; ++round) {
    const IntType type{static_cast<uint8_t>(8 << between(0, 2)), round % 2 == 0};
    const Interval range = interval(powerOfTwo(between(1, 34)));
    const Int value = between(range.low, range.high);
    ASSERT_TRUE(resultRange(Op::Convert, type, range, {}, {}).contains(type.wrap(value)));
  }
}

TEST_F(Randomized, NarrowingKeepsEverySolution) {
  for (int round = 0; round < 5'000; ++round) {
    const Op op = kBinaryOps[round % kBinaryOps.size()];
    const Interval a = interval(40);
    const Interval b = op == Op::Shl || op == Op::Shr ? Interval{0, between(0, 20)} : interval(40);
    const Int x = between(a.low, a.high);
    const Int y = between(b.low, b.high);
    const std::optional<Int> result = applyIdeal(op, x, y);
    if (!result) continue;
    Builder builder(kNoOrigin);
    const ValueId left = builder.input(InputKind::Parameter, "a", kInt64, kNoOrigin, a.low, a.high);
    const ValueId right =
        builder.input(InputKind::Parameter, "b", kInt64, kNoOrigin, b.low, b.high);
    const ValueId subject = builder.binary(op, left, right);
    Problem problem(builder.program(), subject);
    const TermId leftTerm = problem.ideal(left);
    const TermId rightTerm = problem.ideal(right);
    Ranges ranges(problem);
    const Interval window{*result - between(0, 3), *result + between(0, 3)};
    ASSERT_TRUE(ranges.tryNarrow(problem.subject(), window) && ranges[leftTerm].contains(x) &&
                ranges[rightTerm].contains(y))
        << "operation " << static_cast<int>(op) << " of " << toString(x) << ", " << toString(y);
  }
}

TEST_F(Randomized, PolynomialsObeyTheDistributiveLaw) {
  const auto linear = [&] {
    return *Polynomial(between(-9, 9)).plus(Polynomial(between(-9, 9), Monomial(between(0, 2))));
  };
  for (int round = 0; round < 1'000; ++round) {
    const Polynomial a = linear();
    const Polynomial b = linear();
    const Polynomial c = linear();
    ASSERT_TRUE(a.times(*b.plus(c)) == a.times(b)->plus(*c.times(a)));
    ASSERT_TRUE(a.plus(a, -1) == Polynomial());
  }
}

/// `x[row * cols + col]` in int32, for `row < rows` and `col < cols`.
class RowMajor : public testing::Test {
 protected:
  ValueId input(InputKind kind, const char* name) {
    return builder_.input(kind, name, kInt32, kNoOrigin);
  }

  Answer askUpTo(Int elements, const Settings& settings = {}) {
    builder_ = Builder(kNoOrigin);
    const ValueId rows = input(InputKind::Parameter, "rows");
    const ValueId cols = input(InputKind::Parameter, "cols");
    const ValueId row = input(InputKind::BlockIndex, "row");
    const ValueId col = input(InputKind::ThreadIndex, "col");
    builder_.assume(builder_.binary(Op::LessEqual, builder_.binaryIn(kInt64, Op::Mul, rows, cols),
                                    builder_.constant(elements, kInt64)),
                    kNoOrigin);
    builder_.assume(builder_.binary(Op::Less, row, rows), kNoOrigin);
    builder_.assume(builder_.binary(Op::Less, col, cols), kNoOrigin);
    const ValueId offset = builder_.binary(Op::Add, builder_.binary(Op::Mul, row, cols), col);
    builder_.addSink({SinkKind::Access, offset, kNoOrigin, 4, "x"});
    const Program program = std::move(builder_).finish();
    NameTable names(settings);
    SizeModel bounds(program, names, settings.largestBuffer);
    Memo memo;
    return Examiner(program).ask(Question::Wraps, program.sinks[0], {offset}, bounds, memo);
  }

 private:
  Builder builder_{kNoOrigin};
};

TEST_F(RowMajor, IsProvedUpToTheLastCountThatFits) {
  EXPECT_EQ(askUpTo(powerOfTwo(31)).verdict, Verdict::Safe);
  EXPECT_NE(askUpTo(powerOfTwo(31) + 1).verdict, Verdict::Safe);
}

TEST_F(RowMajor, GivesAWitnessThatMeetsTheGuardsAndWraps) {
  const Answer answer = askUpTo(kUInt32.max());
  ASSERT_EQ(answer.verdict, Verdict::WithinBounds);
  const Witness witness = answer.witness.value_or(Witness{});
  std::map<std::string, Int> at = witness.inputs;
  EXPECT_TRUE(at["row"] < at["rows"] && at["col"] < at["cols"]);
  EXPECT_TRUE(at["rows"] * at["cols"] <= kUInt32.max());
  EXPECT_TRUE(witness.intended == at["row"] * at["cols"] + at["col"]);
  EXPECT_TRUE(witness.actual == witness.intended - powerOfTwo(32));
}

TEST_F(RowMajor, TypicalBoundsLowerAndAssumedBoundsProve) {
  const std::vector<NamedBound> bounds{{"rows", 1024}, {"cols", 1024}};
  EXPECT_EQ(askUpTo(kUInt32.max(), {.typicalBounds = bounds}).verdict, Verdict::BeyondBounds);
  EXPECT_EQ(askUpTo(kUInt32.max(), {.assumedBounds = bounds}).verdict, Verdict::Safe);
  EXPECT_EQ(askUpTo(kUInt32.max(), {.largestBuffer = powerOfTwo(30)}).verdict,
            Verdict::BeyondBounds);
}

TEST(Demand, AsksForTheLastStepBeforeTheWholeNumberIsRead) {
  Builder builder(kNoOrigin);
  const ValueId n = builder.input(InputKind::Parameter, "n", kUInt32, kNoOrigin);
  const ValueId square = builder.binary(Op::Mul, n, n);
  const ValueId sum = builder.binary(Op::Add, square, n);
  const auto subjectsOf = [&](ValueId root) {
    std::vector<ValueId> subjects;
    for (const Obligation& each : obligationsOf(builder.program(), root))
      subjects.push_back(each.value);
    return subjects;
  };
  EXPECT_EQ(subjectsOf(sum), std::vector{sum});
  EXPECT_EQ(subjectsOf(builder.binary(Op::Div, square, n)), std::vector{square});
  EXPECT_TRUE(subjectsOf(builder.binary(Op::And, sum, builder.constant(255, kUInt32))).empty());
}

TEST(Names, IgnoreCaseUnderscoresAndOwners) {
  NameTable names({.typicalBounds = {{"head_dim", 128}, {"*stride", powerOfTwo(40)}}});
  for (const char* name : {"head_dim", "headDim", "kHeadDim", "params.head_dim"})
    EXPECT_TRUE(names[name].typical == 128) << name;
  EXPECT_FALSE(names["head"].typical.has_value());
  EXPECT_TRUE(names["row_stride"].mayBeLarge());
}

}  // namespace
}  // namespace widthlint
