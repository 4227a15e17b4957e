#include "checks/engine/Repeats.h"

#include "checks/link/Slice.h"
#include "checks/model/Traversal.h"
#include "llvm/ADT/Hashing.h"

namespace widthlint {
namespace {

using llvm::hash_code;
using llvm::hash_combine;

hash_code hashOf(Int number) {
  return hash_combine(static_cast<uint64_t>(number), static_cast<uint64_t>(number >> 64));
}

hash_code hashOf(const Site& site) {
  return hash_combine(site.file, site.line, site.column, site.endLine, site.endColumn);
}

/// Hashes values and guards by their structure and their places in the source.
class Hasher {
 public:
  Hasher(const Program& program, const OriginTable& origins)
      : program_(program), origins_(origins), values_(program.values.size()) {}

  /// For what an input stands for in a loop, which its operands do not say.
  void salt(ValueId input, hash_code salt) { values_[input] = salt; }

  hash_code ofOrigin(OriginId origin) {
    const auto [entry, isNew] = sites_.try_emplace(origin);
    if (isNew) entry->second = hashOf(origins_.describe(origin).site);
    return entry->second;
  }

  hash_code ofValue(ValueId root) {
    if (root == kNoValue) return 0;
    traversal_.visit(root, [&](ValueId id) {
      const Value& value = program_[id];
      hash_code hash = hash_combine(values_[id], value.op, value.type.bits, value.type.isSigned,
                                    value.kind, value.isBoundsTest, hashOf(value.low),
                                    hashOf(value.high), value.name, ofOrigin(value.origin));
      for (const ValueId operand : operandsOf(value)) hash = hash_combine(hash, values_[operand]);
      values_[id] = value.op == Op::Input ? hash_combine(hash, namesakes_[hash]++) : hash;
    });
    return values_[root];
  }

  hash_code ofGuard(GuardId last) {
    if (last == kUnreachable) return 1;
    std::vector<GuardId> missing;
    for (GuardId id = last; !guards_.contains(id); id = program_.guards[id].parent)
      missing.push_back(id);
    for (const GuardId id : llvm::reverse(missing)) {
      const Guard& guard = program_.guards[id];
      guards_[id] = hash_combine(guards_.at(guard.parent), ofValue(guard.condition));
    }
    return guards_.at(last);
  }

 private:
  const Program& program_;
  const OriginTable& origins_;
  Traversal traversal_{program_.values};
  std::vector<size_t> values_;
  llvm::DenseMap<OriginId, hash_code> sites_;
  llvm::DenseMap<GuardId, size_t> guards_{{kAlways, 0}};
  llvm::DenseMap<hash_code, unsigned> namesakes_;
};

}  // namespace

void Repeats::close(Program& program, const OriginTable& origins, const Function& function,
                    const std::optional<Reason>& doubt) {
  Hasher plain(program, origins);
  Hasher hasher(program, origins);
  for (const CountedLoop& loop : program.loops)
    hasher.salt(loop.iteration, plain.ofValue(loop.isLast));
  for (const auto& [variable, update] : program.unsolved)
    hasher.salt(variable, hash_combine(plain.ofValue(update.next), plain.ofGuard(update.backEdge)));

  // By the number of calls made, since the link step may add what those ensure.
  std::vector<hash_code> contexts{hash_combine(
      hashOf(function.site), function.symbol.signature, function.exposure, function.isFollowedHere,
      function.escapes, function.boundAs.size(), doubt ? doubt->text : "")};
  for (const CallSite& call : program.calls) {
    hash_code hash = hash_combine(contexts.back(), call.callee.name, hasher.ofGuard(call.guard));
    for (const ValueId number : numbersIn(program, call.before))
      hash = hash_combine(hash, hasher.ofValue(number));
    contexts.push_back(hash);
  }
  for (Sink& sink : program.sinks) {
    if (!sink.isOpen) continue;
    const size_t hash =
        hash_combine(contexts[sink.callsBefore], sink.kind, sink.elementSize, sink.target,
                     hasher.ofOrigin(sink.origin), hasher.ofValue(sink.value),
                     hasher.ofValue(sink.context), hasher.ofGuard(sink.guard));
    // The set keeps the two highest keys for itself.
    sink.isOpen = seen_.insert(hash >> 1).second;
  }
}

}  // namespace widthlint
