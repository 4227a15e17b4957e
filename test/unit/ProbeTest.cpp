#include <unistd.h>

#include <csignal>

#include "driver/probe/chain/Evidence.h"
#include "driver/probe/device/HostMemory.h"
#include "driver/probe/device/Isolation.h"
#include "driver/probe/device/Nvrtc.h"
#include "driver/probe/generated/Accesses.h"
#include "driver/probe/generated/Generated.h"
#include "gmock/gmock.h"

namespace widthlint::probing {
namespace {

using testing::HasSubstr;

/// `data[column + d * inner]` in uint32, with the softmax example's breaking input.
Chain referenceChain() {
  const auto input = [](const char* name, InputKind kind) {
    return Value{
        .op = Op::Input, .type = kUInt32, .kind = kind, .high = kUInt32.max(), .name = name};
  };
  return {.nodes = {input("inner", InputKind::Dimension),
                    input("column", InputKind::ThreadIndex),
                    input("d", InputKind::BlockIndex),
                    {Op::Mul, kUInt32, {2, 0}},
                    {Op::Add, kUInt32, {1, 3}},
                    {Op::Less, kBool, {1, 0}}},
          .guards = {5},
          .sink = {.kind = SinkKind::Access, .value = 4, .elementSize = 2}};
}

const Inputs kWitness{powerOfTwo(31) + 1, powerOfTwo(31), 1};

/// One physical page behind every address.
class AliasedMemory : public HostMemory {
 public:
  Block create(uint64_t bytes) override {
    if (!block_) block_ = HostMemory::create(bytes);
    return *block_;
  }

 private:
  std::optional<Block> block_;
};

/// Also stores a byte after each element that it touches.
class StrayRunner : public CpuRunner {
 public:
  StrayRunner(const Replay& replay, Memory& memory) : CpuRunner(replay, memory), memory_(memory) {}

  std::vector<Outcome> run(std::span<const Request> requests) override {
    std::vector<Outcome> outcomes = CpuRunner::run(requests);
    std::array<std::byte, 1> stray{};
    if (!requests.front().trial.armed) return outcomes;
    memory_.read(outcomes.front().address + 2, stray);
    stray[0] = ~stray[0];
    memory_.write(outcomes.front().address + 2, stray);
    return outcomes;
  }

 private:
  Memory& memory_;
};

/// Its narrow code is off by one at every input.
class MiscompiledRunner : public CpuRunner {
 public:
  using CpuRunner::CpuRunner;

  std::vector<Outcome> run(std::span<const Request> requests) override {
    std::vector<Request> shifted(requests.begin(), requests.end());
    for (Request& request : shifted)
      request.trial.base += request.trial.variant == Variant::Wide ? 0 : 2;
    return CpuRunner::run(shifted);
  }
};

/// The comparison that proves nothing: store `fill` in the intended element alone, and see whether
/// both widths load the same.
bool loadsAgree(Memory& memory, std::byte fill) {
  const Replay replay(referenceChain());
  CpuRunner runner(replay, memory);
  SparseBuffer buffer(memory);
  std::array<std::array<std::byte, 2>, 2> loaded{};
  const uint64_t wrapped =
      runner.runOne({Variant::Written, buffer.base(), false}, kWitness).address;
  const uint64_t intended = runner.runOne({Variant::Wide, buffer.base(), false}, kWitness).address;
  EXPECT_NE(wrapped, intended);
  buffer.write(intended, std::array{fill, fill});
  buffer.read(wrapped, loaded[0]);
  buffer.read(intended, loaded[1]);
  return loaded[0] == loaded[1];
}

template <typename AnyRunner = CpuRunner>
llvm::json::Object probe(Memory&& memory) {
  const Replay replay(referenceChain());
  AnyRunner runner(replay, memory);
  SparseBuffer buffer(memory);
  return probeChain(replay, kWitness, runner, buffer, 1);
}

TEST(ProbeTest, ZerosWouldHideTheBug) {
  HostMemory memory;
  EXPECT_TRUE(loadsAgree(memory, std::byte{0}));
  EXPECT_FALSE(loadsAgree(memory, std::byte{1}));
}

TEST(ProbeTest, OnePageBehindBothElementsWouldHideTheBug) {
  AliasedMemory memory;
  EXPECT_TRUE(loadsAgree(memory, std::byte{1}));
}

TEST(ProbeTest, NoSeedHidesTheBug) {
  Chain ofBytes = referenceChain();
  ofBytes.sink.elementSize = 1;
  const Replay replay(ofBytes);
  HostMemory memory;
  CpuRunner runner(replay, memory);
  SparseBuffer buffer(memory);
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    const Accesses accesses = performAccesses(runner, buffer, Variant::Written, kWitness, 1, seed);
    ASSERT_EQ(accesses.flaw, std::nullopt);
    ASSERT_NE(accesses.narrow.loaded, accesses.wide.loaded) << seed;
  }
}

TEST(ProbeTest, ConfirmsTheReferenceBug) {
  const llvm::json::Object result = probe(HostMemory());
  EXPECT_EQ(textAt(result, "verdict"), "confirmed");
  EXPECT_EQ(textAt(result, "actual"), "1");
  EXPECT_EQ(textAt(result, "intended"), "4294967297");
}

TEST(ProbeTest, NoticesSharedPages) {
  EXPECT_THAT(textAt(probe(AliasedMemory()), "reason"), HasSubstr("pages may share memory"));
}

TEST(ProbeTest, RedZonesCatchAStrayStore) {
  EXPECT_THAT(textAt(probe<StrayRunner>(HostMemory()), "reason"), HasSubstr("red zone"));
}

TEST(ProbeTest, AFailedControlWithdrawsTheVerdict) {
  EXPECT_THAT(textAt(probe<MiscompiledRunner>(HostMemory()), "reason"), HasSubstr("the control"));
}

TEST(ProbeTest, ACrashOrAHangCostsOnlyItsOwnTask) {
  const std::vector<TaskResult> results = runIsolated(4, [](size_t index, Watchdog& watchdog) {
    if (index == 1) raise(SIGKILL);
    if (index == 2) {
      watchdog.allow(0.01);
      pause();
    }
    return llvm::json::Object{{"index", index}};
  });
  EXPECT_EQ(results[0].value.getInteger("index"), 0);
  EXPECT_THAT(results[1].failure, testing::Optional(HasSubstr("crashed")));
  EXPECT_THAT(results[2].failure, testing::Optional(HasSubstr("stopped")));
  EXPECT_EQ(results[3].value.getInteger("index"), 3);
}

TEST(Nvrtc, AimsAtTheDeviceOrAtPtxForAnOlderOne) {
  const int supported[] = {75, 80, 90, 86};
  const auto targetFor = [&](int architecture) {
    const Target target = chooseTarget(supported, architecture).value_or(Target{});
    return std::pair(target.architecture, target.isPtx);
  };
  EXPECT_EQ(targetFor(86), std::pair(86, false));
  EXPECT_EQ(targetFor(89), std::pair(86, true));
  EXPECT_EQ(targetFor(100), std::pair(90, true));
  EXPECT_FALSE(chooseTarget(supported, 70));
}

TEST(Replay, TellsUndefinedOverflowFromAWrap) {
  Chain chain = referenceChain();
  EXPECT_FALSE(Replay(chain).failsOnlyBySignedOverflow(kWitness));
  EXPECT_EQ(Replay(chain).limitPassedBy(kWitness), powerOfTwo(32));
  for (Value& node : chain.nodes)
    if (!node.type.isBool()) node.type = kInt32;
  EXPECT_TRUE(Replay(chain).failsOnlyBySignedOverflow({powerOfTwo(30), 0, 2}));
  EXPECT_FALSE(Replay(chain).failsOnlyBySignedOverflow({powerOfTwo(30), 0, 1}));
}

}  // namespace
}  // namespace widthlint::probing
