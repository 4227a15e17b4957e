#include "driver/probe/prepare/Extract.h"

#include "checks/frontend/clang/Unit.h"
#include "driver/probe/chain/ChainSource.h"
#include "driver/probe/prepare/Printer.h"
#include "driver/probe/prepare/Slots.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint::probing {

using namespace clang;
using llvm::formatv;

namespace {

constexpr const char* kEnter = " if (!widthlint::enter()) return;";

struct Library {
  StringRef names;  ///< Code that has a name which starts with one of these needs it.
  StringRef header;
};

/// The toolkit's headers are slow, so only those in use are included.
constexpr Library kLibraries[] = {
    {"__nv_fp8", "cuda_fp8.h"},
    {"wmma", "mma.h"},
    {"cooperative_groups", "cooperative_groups.h"},
    {"curand", "curand_kernel.h"},
    {"CUDART_", "math_constants.h"},
    {"cuComplex cuFloatComplex cuDoubleComplex", "cuComplex.h"},
    {"BlockExchange", "cub/block/block_exchange.cuh"},
    {"BlockLoad BLOCK_LOAD_", "cub/block/block_load.cuh"},
    {"BlockRadixSort", "cub/block/block_radix_sort.cuh"},
    {"BlockReduce", "cub/block/block_reduce.cuh"},
    {"BlockScan BLOCK_SCAN_", "cub/block/block_scan.cuh"},
    {"BlockStore BLOCK_STORE_", "cub/block/block_store.cuh"},
    {"WarpReduce", "cub/warp/warp_reduce.cuh"},
    {"WarpScan", "cub/warp/warp_scan.cuh"},
};

std::string includesFor(StringRef body) {
  const std::vector<StringRef> all = namesIn(body);
  const std::set<StringRef> names(all.begin(), all.end());
  const auto isUsed = [&](StringRef prefix) {
    const auto next = names.lower_bound(prefix);
    return next != names.end() && next->starts_with(prefix);
  };
  std::string text;
  for (const Library& library : kLibraries)
    if (llvm::any_of(llvm::split(library.names, ' '), isUsed) &&
        (!library.header.starts_with("cub/") || names.contains("cub")))
      text += formatv("#include <{0}>\n", library.header);
  if (names.contains("std")) text += runtimeFile("Standard.cuh");
  return text;
}

/// A kernel that calls a device function with the same parameters.
std::string entryFor(const Instance& instance) {
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (unsigned i = 0; i < instance.typed->getNumParams(); ++i) {
    arguments.push_back(formatv("p{0}", i));
    parameters.push_back(
        formatv("widthlint::Parameter<decltype({0}), {1}> p{1}", instance.name, i));
  }
  return formatv(
      "\n__global__ void WIDTHLINT_BOUNDS widthlint_entry({0}) {{\n {1}\n  {2}({3});\n}\n",
      llvm::join(parameters, ",\n    "), kEnter, instance.name, llvm::join(arguments, ", "));
}

}  // namespace

llvm::Expected<KernelSource> extractKernel(const Code& code, const Pieces& pieces,
                                           const Finding& finding, const Watch& watch,
                                           bool repaired) {
  llvm::Expected<Instance> instance = findInstance(code, finding, watch.function, repaired);
  if (!instance) return instance.takeError();
  const int brace = code.indexOf(instance->written->getBody()->getBeginLoc());
  Essentials essentials{{brace, code.indexOf(watch.expression->getBeginLoc())}};
  std::vector<const Piece*> roots{pieces.around(essentials.tokens[0]),
                                  pieces.around(essentials.tokens[1])};
  if (llvm::is_contained(roots, nullptr))
    return llvm::createStringError("the expression is in host code");
  if (const FunctionTemplateDecl* primary = instance->written->getPrimaryTemplate())
    if (const Piece* piece = pieces.around(code.indexOf(primary->getLocation())))
      roots.push_back(piece);
  for (const Value& node : finding.chain->nodes)
    essentials.variables.insert_range(namesIn(node.name));

  const std::vector<const Piece*> needed = pieces.closure(roots, instance->name);
  KernelSource source{.code = {.kernel = instance->name}, .name = instance->name};
  Insertions insertions;
  std::string entry;
  if (isKernel(instance->written)) {
    insertions.before[code.indexOf(instance->written->getLocation())] = " WIDTHLINT_BOUNDS ";
    insertions.after[brace] = kEnter;
  } else {
    entry = entryFor(*instance);
    source.code.kernel = "widthlint_entry";
  }
  source.counters = insertHooks(code, needed, watch, *finding.chain, insertions);
  const std::string body =
      printPieces(code, needed, insertions, essentials) + entry +
      packerSource(code, *instance, *source.code.kernel, *finding.chain, source.slots);
  source.code.text = includesFor(body);
  for (const char* name : {"Prelude.cuh", "KernelSetup.h", "Observe.cuh", "Arguments.cuh"})
    source.code.text += std::string(runtimeFile(name)) + "\n";
  source.code.text += body;
  return source;
}

}  // namespace widthlint::probing
