#include "checks/engine/Repeats.h"

#include "checks/engine/Hasher.h"
#include "checks/link/Slice.h"

namespace widthlint {

using llvm::hash_code;
using llvm::hash_combine;

Repeats::Hashes Repeats::hashesOf(const Program& program, const OriginTable& origins,
                                  const Function& function, const std::optional<Reason>& doubt) {
  Hasher::Sites sites(origins);
  Hasher plain(program, sites, Hasher::Inputs::Own);
  Hasher hasher(program, sites, Hasher::Inputs::Own);
  for (const CountedLoop& loop : program.loops)
    hasher.salt(loop.iteration, plain.ofValue(loop.isLast));
  for (const auto& [variable, update] : program.unsolved)
    hasher.salt(variable, hash_combine(plain.ofValue(update.next), plain.ofGuard(update.backEdge)));

  // By the number of calls made, since the link step may add what those ensure.
  std::vector<hash_code> contexts{
      hash_combine(hashOf(function.site), function.symbol.value_or(Symbol()).signature,
                   function.exposure, function.isFollowedHere, function.escapes,
                   function.boundAs.size(), doubt ? doubt->text : "")};
  for (const CallSite& call : program.calls) {
    hash_code hash = hash_combine(contexts.back(), call.callee.name, hasher.ofGuard(call.guard));
    for (const ValueId number : numbersIn(program, call.before))
      hash = hash_combine(hash, hasher.ofValue(number));
    contexts.push_back(hash);
  }
  // A set keeps the two highest keys for itself, so each hash loses a bit.
  Hashes hashes;
  for (const Sink& sink : program.sinks)
    hashes.sinks.push_back(hash_combine(contexts[sink.callsBefore], sink.kind, sink.elementSize,
                                        sink.target, hasher.ofOrigin(sink.origin),
                                        hasher.ofValue(sink.value), hasher.ofValue(sink.context),
                                        hasher.ofGuard(sink.guard)) >>
                           1);
  const Interface& interface = program.interface;
  hash_code whole =
      hash_combine(contexts.back(), llvm::hash_combine_range(hashes.sinks), function.name,
                   program.gaps.size(), hasher.ofGuard(interface.exit));
  std::vector<SnapshotId> outputs = interface.after;
  outputs.push_back(interface.result);
  for (const ValueId number : numbersIn(program, outputs))
    whole = hash_combine(whole, hasher.ofValue(number));
  for (const CallSite& call : program.calls) whole = hash_combine(whole, call.callee.signature);
  hashes.whole = whole >> 1;
  return hashes;
}

void Repeats::close(Program& program, const Hashes& hashes) {
  for (const auto [sink, hash] : llvm::zip(program.sinks, hashes.sinks))
    if (sink.isOpen) sink.isOpen = sinks_.insert(hash).second;
}

}  // namespace widthlint
