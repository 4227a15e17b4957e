#include "checks/engine/Variants.h"

#include "checks/analysis/Loops.h"
#include "checks/engine/Hasher.h"
#include "checks/model/Builder.h"
#include "checks/sizes/Structure.h"
#include "llvm/ADT/MapVector.h"

namespace widthlint {
namespace {

/// A sink's path, outermost first.
struct Path {
  size_t sink = 0;
  std::vector<GuardId> outer;  ///< Before the first test of a position.
  std::vector<GuardId> inner;
};

Path pathOf(const Structure& structure, size_t sink) {
  const Program& program = structure.program();
  Path path{sink};
  for (GuardId id = program.sinks[sink].guard; id != kAlways; id = program.guards[id].parent)
    path.outer.push_back(id);
  std::ranges::reverse(path.outer);
  const auto first = llvm::find_if(
      path.outer, [&](GuardId id) { return structure.varies(program.guards[id].condition); });
  path.inner.assign(first, path.outer.end());
  path.outer.erase(first, path.outer.end());
  return path;
}

/// Nothing for a sink after a loop whose last iteration matters: the loop knows only its own path.
std::optional<size_t> hashOf(const Program& program, const Path& path, Hasher hasher) {
  const Sink& sink = program.sinks[path.sink];
  std::vector<ValueId> conditions;
  llvm::hash_code hash =
      llvm::hash_combine(sink.kind, sink.elementSize, sink.target, hasher.ofOrigin(sink.origin),
                         hasher.ofValue(sink.value), hasher.ofValue(sink.context));
  for (const GuardId id : path.inner) {
    conditions.push_back(program.guards[id].condition);
    hash = llvm::hash_combine(hash, hasher.ofValue(conditions.back()));
  }
  if (!loopExitsFor(program, sink, conditions).empty()) return std::nullopt;
  return hash >> 1;  // A map keeps the two highest keys for itself.
}

/// What all the paths have in common stays a guard of its own, where a proof can use it.
GuardId join(Builder& builder, const std::vector<Path>& paths, Hasher& hasher) {
  const auto guardOf = [&](GuardId id) { return builder.program().guards[id]; };
  const auto keyOf = [&](GuardId id) -> size_t { return hasher.ofValue(guardOf(id).condition); };
  std::map<size_t, std::set<size_t>> users;
  for (const Path& path : paths)
    for (const GuardId id : path.outer) users[keyOf(id)].insert(path.sink);
  const auto isCommon = [&](GuardId id) { return users[keyOf(id)].size() == paths.size(); };

  ValueId any = builder.truth(false);
  OriginId origin = kNoOrigin;
  for (const Path& path : paths) {
    ValueId all = builder.truth(true);
    for (const GuardId id : llvm::make_filter_range(path.outer, std::not_fn(isCommon))) {
      all = builder.both(all, guardOf(id).condition);
      origin = std::max(origin, guardOf(id).origin);
    }
    any = builder.either(any, all);
  }
  const auto repeat = [&](GuardId id) {
    builder.assume(guardOf(id).condition, guardOf(id).origin);
  };
  builder.setGuard(kAlways);
  for (const GuardId id : llvm::make_filter_range(paths.front().outer, isCommon)) {
    if (guardOf(id).parent == builder.guard())
      builder.setGuard(id);
    else
      repeat(id);
  }
  builder.assume(any, origin);
  std::ranges::for_each(paths.front().inner, repeat);
  return builder.guard();
}

}  // namespace

void mergeVariants(Program& program, const OriginTable& origins) {
  if (program.launches.size() < 2) return;
  Builder builder(std::move(program));
  const Program& built = builder.program();
  llvm::MapVector<size_t, std::vector<Path>> groups;
  const Structure structure(built);
  Hasher::Sites sites(origins);
  for (size_t index = 0; index < built.sinks.size(); ++index) {
    if (!built.sinks[index].isOpen) continue;
    Path path = pathOf(structure, index);
    if (const auto hash = hashOf(built, path, {built, sites, Hasher::Inputs::OwnOnlyInKernels}))
      groups[*hash].push_back(std::move(path));
  }
  Hasher hasher(built, sites, Hasher::Inputs::Shared);
  for (const std::vector<Path>& paths : llvm::make_second_range(groups)) {
    if (paths.size() == 1) continue;
    const GuardId joined = join(builder, paths, hasher);
    for (const Path& path : paths) builder.edit().sinks[path.sink].isOpen = &path == &paths.front();
    builder.edit().sinks[paths.front().sink].guard = joined;
  }
  program = std::move(builder).release();
}

}  // namespace widthlint
