#include "driver/probe/chain/ChainSource.h"

#include <algorithm>

#include "checks/model/EmbeddedFile.h"
#include "checks/model/Traversal.h"
#include "driver/probe/runtime/Trial.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint {
std::span<const EmbeddedFile> probeRuntimeFiles();
}

namespace widthlint::probing {
namespace {

using llvm::formatv;

bool isNative(IntType type) {
  return type.bits == 8 || type.bits == 16 || type.bits == 32 || type.bits == 64;
}

std::string typeName(IntType type) {
  if (type.isBool()) return "bool";
  if (isNative(type)) return toString(type);
  return toString(type.bits < 32 ? kInt32 : kInt64);
}

std::string nameOf(ValueId id) { return "n" + std::to_string(id); }

std::string literal(Int value) {
  if (value > kInt32.min() && value <= kInt32.max()) return toString(value);
  return toString(kUInt64.wrap(value)) + "ull";
}

/// $0 to $2 stand for the operands. The wrapping form avoids everything that C leaves undefined.
std::string_view pattern(Op op, bool wrapping) {
  switch (op) {
    case Op::Constant:
    case Op::Input:
    case Op::Copy:
    case Op::Convert: return "$0";
    case Op::Negate: return wrapping ? "0 - u64($0)" : "-$0";
    case Op::Not: return "!$0";
    case Op::Add: return wrapping ? "u64($0) + $1" : "$0 + $1";
    case Op::Sub: return wrapping ? "u64($0) - $1" : "$0 - $1";
    case Op::Mul: return wrapping ? "u64($0) * $1" : "$0 * $1";
    case Op::Div: return "$1 == 0 ? 0 : $0 / $1";
    case Op::Rem: return "$1 == 0 ? 0 : $0 % $1";
    case Op::Shl: return wrapping ? "u64($1) < 64 ? u64($0) << $1 : 0" : "$0 << $1";
    case Op::Shr: return wrapping ? "u64($1) < 64 ? ($0 + 0ll) >> $1 : 0" : "$0 >> $1";
    case Op::And: return "$0 & $1";
    case Op::Or: return "$0 | $1";
    case Op::Xor: return "$0 ^ $1";
    case Op::Min: return "$0 < $1 ? $0 : $1";
    case Op::Max: return "$0 < $1 ? $1 : $0";
    case Op::Less: return "$0 < $1";
    case Op::LessEqual: return "$0 <= $1";
    case Op::Equal: return "$0 == $1";
    case Op::NotEqual: return "$0 != $1";
    case Op::Select: return "$0 ? $1 : $2";
    case Op::Counter: return "$0 + u64($1) * $2";
  }
  llvm_unreachable("every operation is listed");
}

std::string expression(const Value& node, size_t inputPosition, bool wrapping) {
  if (node.op == Op::Constant) return literal(node.type.wrap(node.low));
  if (node.op == Op::Input) return formatv("inputs[{0}]", inputPosition);
  std::string text(pattern(node.op, wrapping));
  for (size_t at = text.find('$'); at != std::string::npos; at = text.find('$'))
    text.replace(at, 2, nameOf(node.operands[text[at + 1] - '0']));
  if (isNative(node.type) || isComparison(node.op) || node.op == Op::Not) return text;
  return formatv("fit<{0}, {1}>({2})", unsigned{node.type.bits}, node.type.isSigned, text);
}

/// One statement for each node that the sink or a guard needs.
std::string statements(const Chain& chain, bool wrapping) {
  Traversal needed(chain.nodes);
  for (const ValueId root : chain.guards) needed.visit(root, [](ValueId) {});
  for (const ValueId root : {chain.sink.value, chain.sink.context})
    if (root != kNoValue) needed.visit(root, [](ValueId) {});

  std::string text;
  size_t inputs = 0;
  for (ValueId id = 0; id < chain.nodes.size(); ++id) {
    const Value& node = chain.nodes[id];
    if (needed.saw(id))
      text += formatv("  const {0} {1} = {2};{3}\n", typeName(node.type), nameOf(id),
                      expression(node, inputs, wrapping),
                      node.name.empty() ? "" : "  // " + commentSafe(node.name));
    inputs += node.op == Op::Input;
  }
  return text;
}

std::string chainFunction(const Replay& replay, Variant variant, std::string_view name) {
  const Chain& chain = replay.chain(variant == Variant::Wide ? Width::Wide : Width::Narrow);
  const Sink& sink = chain.sink;
  const std::string context = sink.context == kNoValue ? "0" : nameOf(sink.context);
  std::string guards = "true";
  for (const ValueId guard : chain.guards) guards += " & bool(" + nameOf(guard) + ")";
  std::string element = "base";
  if (sink.kind == SinkKind::Access) element += " + " + context + " + " + nameOf(sink.value);
  if (sink.kind == SinkKind::Allocation) element += " + " + nameOf(sink.value) + " - 1";
  return formatv(
      "\n__device__ __forceinline__ Outcome {0}(const volatile i64* inputs, Element* base) {{\n{1}"
      "  return {{i64({2}), i64({3}), u64({4}), 0, u64({5})};\n}\n",
      name, statements(chain, variant == Variant::Wrapping), nameOf(sink.value), context, element,
      guards);
}

std::string preface(const Replay& replay) {
  return formatv(
      "{0}\nnamespace widthlint {{\n\nconstexpr int kInputCount = {1};\n"
      "struct Element {{\n  char bytes[{2}];\n};\n",
      runtimeFile("Trial.h"), replay.inputCount(), replay.elementSize());
}

}  // namespace

std::string_view runtimeFile(std::string_view name) {
  constexpr std::string_view kGuard = "#pragma once\n\n";
  std::string_view text =
      std::ranges::find(probeRuntimeFiles(), name, &EmbeddedFile::name)->content;
  if (text.starts_with(kGuard)) text.remove_prefix(kGuard.size());
  return text;
}

std::string commentSafe(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(
      safe, [](char c) { return c < ' ' || c > '~' || c == '\\' || c == '"'; }, '_');
  return safe;
}

std::string probeSource(const Replay& replay) {
  return preface(replay) + chainFunction(replay, Variant::Written, "written") +
         chainFunction(replay, Variant::Wrapping, "wrapping") +
         chainFunction(replay, Variant::Wide, "wide") + "\n}  // namespace widthlint\n\n" +
         std::string(runtimeFile("Probe.cuh"));
}

std::string costSource(const Replay& replay) {
  std::string source = preface(replay);
  source += formatv(
      "struct Values {{\n  i64 of[kInputCount + 1];\n};\n\n"
      "__device__ __forceinline__ i64 vary(bool varies, i64 mask) {{\n"
      "  return varies ? (blockIdx.x * blockDim.x + threadIdx.x) & u32(mask) : mask;\n}\n");
  std::string inputs;
  for (size_t i = 0; i < replay.inputCount(); ++i) {
    const InputKind kind = replay.input(i).kind;
    inputs += formatv("vary({0}, values.of[{1}]), ", isCoordinate(kind), i);
  }
  for (const Width width : {Width::Narrow, Width::Wide}) {
    const Chain& chain = replay.chain(width);
    std::string guards;
    for (const ValueId guard : chain.guards) guards += " & bool(" + nameOf(guard) + ")";
    source += formatv(
        "\nextern \"C\" __global__ void {0}(Values values, const u32* in, u64 count, u32* out) {{\n"
        "  const i64 inputs[] = {{{1}0};\n{2}  const bool inside = (u64({3}) < count){4};\n"
        "  out[blockIdx.x * blockDim.x + threadIdx.x] = inside ? in[{3}] : 0;\n}\n",
        width == Width::Narrow ? "narrow" : "wide", inputs, statements(chain, false),
        nameOf(chain.sink.value), guards);
  }
  return source + "\n}  // namespace widthlint\n";
}

}  // namespace widthlint::probing
