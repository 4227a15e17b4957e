#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "checks/frontend/triton/Entries.h"
#include "checks/model/TensorSizes.h"

namespace widthlint::triton {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;
using testing::UnorderedElementsAre;

constexpr const char* kKernel = R"(
import triton
@triton.jit
def kernel(x): pass
)";

class PythonEntries : public testing::Test {
 protected:
  std::vector<Entry> read(const std::string& source) {
    const Module* module = llvm::cantFail(loader_.load("/nowhere/module.py", source));
    unit_ = std::make_unique<Unit>(Unit{*module, loader_});
    return findEntries(*unit_);
  }

  Lowered lower(std::string_view name) {
    return lowerEntry(*unit_, *std::ranges::find(unit_->module.functions(), name, &Node::text));
  }

  std::vector<std::string> escapedFrom(std::string_view name) {
    std::vector<std::string> names;
    for (const auto& [function, module] : lower(name).escaped) names.push_back(function->text);
    return names;
  }

 private:
  python::Loader::Cache cache_;
  python::Loader loader_{cache_};
  std::unique_ptr<Unit> unit_;
};

TEST_F(PythonEntries, ExposureFollowsConventions) {
  std::map<std::string, Exposure> exposures;
  std::vector<std::string> samples;
  for (const Entry& entry : read(std::string(kKernel) + R"(
import os
__all__ = ["_listed", "shown"]
@triton.jit
def shown(x): pass
def _private(x): kernel[(1,)](x)
def _listed(x): _private(x)
@register("name")
def _registered(x): _private(x)
def outer():
    def inner(x): _private(x)
    return inner
class _Hidden:
    def method(self, x): _private(x)
class Layer(_Hidden):
    def forward(self, x): self.method(x)
    def describe(self): return os.getcwd()
def test_layer(): Layer()
def unrelated(x): return len(x)
)")) {
    exposures[entry.function->text] = entry.exposure;
    if (entry.isSample) samples.push_back(entry.function->text);
  }
  using enum Exposure;
  EXPECT_THAT(exposures, UnorderedElementsAre(Pair("kernel", Project), Pair("shown", Public),
                                              Pair("_private", Private), Pair("_listed", Public),
                                              Pair("_registered", Public), Pair("outer", Public),
                                              Pair("inner", File), Pair("method", Private),
                                              Pair("forward", Public), Pair("test_layer", Public)));
  EXPECT_THAT(samples, ElementsAre("test_layer"));
}

TEST_F(PythonEntries, FunctionsEscapeWhereSightOfThemIsLost) {
  read(std::string(kKernel) + R"(
def launched(x, wide):
    chosen = kernel if wide else None
    chosen[(1,)](x)
def returned(): return {"fill": kernel}
def stored(table): table.fill = kernel
def handed(pool): pool.submit(kernel)
def by_default(x, fill=kernel): fill[(1,)](x)
def _steps(x): yield kernel[(1,)](x)
def generated(x): _steps(x)
)");
  EXPECT_THAT(escapedFrom("launched"), IsEmpty());
  for (const char* name : {"returned", "stored", "handed", "by_default"})
    EXPECT_THAT(escapedFrom(name), ElementsAre("kernel")) << name;
  EXPECT_THAT(escapedFrom("generated"), ElementsAre("_steps"));
}

TEST_F(PythonEntries, CallsOfExtensionsBecomeCallSites) {
  const std::vector<Entry> entries = read(R"(
import json, einops, torch, fast_ops
from torch.utils.cpp_extension import load
from . import _C
from ._C import shift as moved
built = load(name="built", sources=["a.cu"])
def run(x):
    json.dumps(einops.rearrange(x, "a b -> b a"))
    _C.scale(x)
    moved(x)
    torch.ops.mine.fill.default(x)
    built.clear(x)
    fast_ops._copy(x)
)");
  ASSERT_EQ(entries.size(), 2U);  // The top level names the module too.
  std::vector<std::pair<std::string, bool>> calls;
  for (const CallSite& call : lower("run").program.calls)
    calls.emplace_back(call.callee.name, call.isPrivateRoute);
  EXPECT_THAT(calls, ElementsAre(Pair("scale", true), Pair("shift", true), Pair("fill", false),
                                 Pair("clear", false), Pair("_copy", true)));
}

TEST_F(PythonEntries, ACallSiteHasItsGuardAndItsSizes) {
  read(R"(
import torch, ops
def run(n):
    assert n < 100
    x = torch.empty(4, 8)
    ops.scale(x, 7, x, "mode")
)");
  const Program program = lower("run").program;
  ASSERT_EQ(program.calls.size(), 1U);
  const CallSite& call = program.calls[0];
  EXPECT_NE(call.guard, kAlways);
  EXPECT_THAT(call.before,
              ElementsAre(call.before[2], testing::_, testing::_, kNoSnapshot, kNoSnapshot));
  EXPECT_EQ(call.argumentOrigins.size(), call.before.size());
  EXPECT_TRUE(program.constantOf(program.snapshots[call.before[1]].number) == 7);
  const auto part = [&](const std::string& key) {
    return program.constantOf(
        program.snapshots[program.snapshots[call.before[0]].parts.at(key)].number);
  };
  EXPECT_TRUE(part(axisPart(InputKind::Dimension, 0)) == 4);
  EXPECT_TRUE(part(axisPart(InputKind::Dimension, -1)) == 8);
  EXPECT_TRUE(part(axisPart(InputKind::Stride, 0)) == 8);
  EXPECT_TRUE(part(kCountPart) == 32);
}

TEST_F(PythonEntries, OnlyDeviceCodeIsUnread) {
  read(R"(
import triton, triton.language as tl
from elsewhere import row_of, rows_in
@triton.jit
def kernel(x, n): tl.store(x + row_of(tl.program_id(0)) * n, 0)
def run(x): kernel[(1,)](x, rows_in(x))
)");
  std::vector<std::string> unread;
  for (const Value& value : lower("run").program.values)
    if (value.isUnread) unread.push_back(value.name);
  EXPECT_THAT(unread, ElementsAre("row_of(tl.program_id(0))"));
}

}  // namespace
}  // namespace widthlint::triton
