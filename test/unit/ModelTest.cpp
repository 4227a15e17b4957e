#include <gtest/gtest.h>

#include "checks/analysis/Replay.h"
#include "checks/model/Traversal.h"
#include "checks/model/Variables.h"

namespace widthlint {
namespace {

TEST(Operation, TheMachineAgreesWithTheCompiler) {
  constexpr std::array<uint32_t, 7> kValues{0, 1, 7, 65536, 0x7fffffff, 0x80000000, 0xffffffff};
  for (const uint32_t a : kValues) {
    for (const uint32_t b : kValues) {
      EXPECT_TRUE(applyMachine(Op::Mul, kUInt32, a, b) == static_cast<uint32_t>(a * b));
      EXPECT_TRUE(applyMachine(Op::Sub, kUInt32, a, b) == static_cast<uint32_t>(a - b));
      EXPECT_TRUE(applyMachine(Op::Add, kInt32, a, b) == static_cast<int32_t>(a + b));
      EXPECT_TRUE(applyIdeal(Op::Mul, a, b) == uint64_t{a} * b);
    }
  }
  EXPECT_FALSE(applyIdeal(Op::Div, 1, 0).has_value());
  EXPECT_FALSE(applyIdeal(Op::Mul, powerOfTwo(64), powerOfTwo(64)).has_value());
}

class Model : public testing::Test {
 protected:
  ValueId number(Int value) { return builder.constant(value, kInt32); }

  ValueId input(const char* name, IntType type = kInt32) {
    return builder.input(InputKind::Parameter, name, type, kNoOrigin);
  }

  /// "IDEAL MACHINE".
  std::string valueOf(ValueId id, const std::map<std::string, Int>& inputs) const {
    const Chain chain = excerptOf(builder.program(), {.value = id}, {}).chain;
    const auto [ideal, machine] = evaluate(chain, inputs)[chain.sink.value];
    return (ideal ? toString(*ideal) : "none") + " " + (machine ? toString(*machine) : "none");
  }

  Builder builder{kNoOrigin};
  Variables variables{builder};
};

TEST_F(Model, AHugeProgramTellsOnlyTheLatestWritesApart) {
  const auto readAfterWrites = [&] {
    const VariableId variable = variables.declare(number(0));
    for (int value = 1; value <= 6; ++value) {
      builder.assume(input(("flag" + std::to_string(value)).c_str(), kBool), kNoOrigin);
      variables.write(variable, number(value));
      builder.setGuard(kAlways);
    }
    return variables.read(variable);
  };
  const auto isUnknown = [&](ValueId id) {
    return builder[id].op == Op::Input && builder[id].kind == InputKind::Unknown;
  };
  EXPECT_FALSE(dependsOn(builder.program().values, readAfterWrites(), isUnknown));

  builder.edit().values.resize(300'001);
  const ValueId read = readAfterWrites();
  EXPECT_TRUE(dependsOn(builder.program().values, read, isUnknown));
  const auto mayBe = [&](Int value) {
    return dependsOn(builder.program().values, read,
                     [&](ValueId id) { return builder.constantOf(id) == value; });
  };
  EXPECT_TRUE(mayBe(3));
  EXPECT_FALSE(mayBe(2));
}

TEST_F(Model, AppliesTheUsualConversions) {
  const ValueId small = input("small", {16, false});
  EXPECT_EQ(builder.typeOf(builder.binary(Op::Mul, small, small)), kInt32);
  EXPECT_EQ(builder.typeOf(builder.binary(Op::Add, input("u", kUInt32), number(1))), kUInt32);
  EXPECT_EQ(builder.typeOf(builder.binary(Op::Shl, small, input("wide", kInt64))), kInt32);
  EXPECT_EQ(valueOf(builder.binary(Op::Mul, small, small), {{"small", 65535}}),
            "4294836225 -131071");
}

TEST_F(Model, FoldsConstantsUnlessTheyOverflow) {
  EXPECT_TRUE(builder.constantOf(builder.binary(Op::Mul, number(6), number(7))) == 42);
  EXPECT_EQ(valueOf(builder.binary(Op::Mul, number(65536), number(65536)), {}), "4294967296 0");
}

TEST_F(Model, AReadAfterABranchSelectsAmongTheWrites) {
  const VariableId offset = variables.declare(number(1));
  const ValueId flag = input("flag", kBool);
  builder.assume(flag, kNoOrigin);
  variables.write(offset, number(2));
  const GuardId taken = builder.guard();
  builder.setGuard(kAlways);
  builder.assumeNot(flag, kNoOrigin);
  EXPECT_TRUE(builder.constantOf(variables.read(offset)) == 1);
  builder.setGuard(builder.join(std::array{taken, builder.guard()}));

  EXPECT_EQ(builder.guard(), kAlways);
  EXPECT_EQ(valueOf(variables.read(offset), {{"flag", 1}}), "2 2");
  EXPECT_EQ(valueOf(variables.read(offset), {{"flag", 0}}), "1 1");
}

TEST_F(Model, ALoopVariableBecomesACounterWithATestedStep) {
  const ValueId end = input("end");
  const VariableId i = variables.declare(builder.copy(number(5), "i", kNoOrigin));
  variables.enterLoop(kNoOrigin);
  const ValueId current = variables.read(i);
  variables.assumeLoopTest(builder.binary(Op::Less, current, end), kNoOrigin);
  variables.write(i, builder.binary(Op::Add, current, number(4)));
  variables.leaveLoop();

  const Program& program = builder.program();
  EXPECT_EQ(valueOf(current, {{"iteration of i", powerOfTwo(29)}}), "2147483653 -2147483643");
  EXPECT_EQ(std::ranges::count(program.sinks, SinkKind::LoopStep, &Sink::kind), 1);
  ASSERT_EQ(program.loops.size(), 1U);
  EXPECT_EQ(valueOf(program.loops[0].isLast, {{"end", 14}, {"iteration of i", 1}}), "0 0");
  EXPECT_EQ(valueOf(program.loops[0].isLast, {{"end", 14}, {"iteration of i", 2}}), "1 1");
  EXPECT_EQ(valueOf(program.loops[0].isLast, {{"end", 14}, {"iteration of i", 3}}), "0 0");
}

TEST_F(Model, UnreachableCodeHasNoSinks) {
  builder.assume(builder.truth(false), kNoOrigin);
  builder.addSink({.value = input("offset")});
  EXPECT_TRUE(builder.program().sinks.empty());
}

}  // namespace
}  // namespace widthlint
