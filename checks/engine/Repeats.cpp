#include "checks/engine/Repeats.h"

#include "checks/engine/Hasher.h"
#include "checks/link/Slice.h"

namespace widthlint {

using llvm::hash_code;
using llvm::hash_combine;

void Repeats::close(Program& program, const OriginTable& origins, const Function& function,
                    const std::optional<Reason>& doubt) {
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
