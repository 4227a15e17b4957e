#include "checks/engine/Hasher.h"

#include "llvm/ADT/STLExtras.h"

namespace widthlint {
namespace {

using llvm::hash_code;
using llvm::hash_combine;

hash_code hashOf(Int number) {
  return hash_combine(static_cast<uint64_t>(number), static_cast<uint64_t>(number >> 64));
}

}  // namespace

hash_code hashOf(const Site& site) {
  return hash_combine(site.file, site.line, site.column, site.endLine, site.endColumn);
}

hash_code Hasher::ofOrigin(OriginId origin) {
  const auto [entry, isNew] = sites_.known.try_emplace(origin);
  if (isNew) entry->second = hashOf(sites_.origins.describe(origin).site);
  return entry->second;
}

hash_code Hasher::ofValue(ValueId root) {
  if (root == kNoValue) return 0;
  traversal_.visit(root, [&](ValueId id) {
    const Value& value = program_[id];
    hash_code hash =
        hash_combine(values_.lookup(id), value.op, value.type.bits, value.type.isSigned, value.kind,
                     value.isBoundsTest, hashOf(value.low), hashOf(value.high), value.name,
                     ofOrigin(value.origin));
    for (const ValueId operand : operandsOf(value))
      hash = hash_combine(hash, values_.lookup(operand));
    const bool isOwn =
        inputs_ == Inputs::Own || (inputs_ == Inputs::OwnOnlyInKernels &&
                                   (isPosition(value.kind) || value.kind == InputKind::Unknown));
    if (value.op == Op::Input) hash = hash_combine(hash, isOwn ? namesakes_[hash]++ : id);
    values_[id] = hash;
  });
  return values_.lookup(root);
}

hash_code Hasher::ofGuard(GuardId last) {
  if (last == kUnreachable) return 1;
  std::vector<GuardId> missing;
  for (GuardId id = last; !guards_.contains(id); id = program_.guards[id].parent)
    missing.push_back(id);
  for (const GuardId id : llvm::reverse(missing)) {
    const Guard& guard = program_.guards[id];
    const size_t hash = hash_combine(guards_.at(guard.parent), ofValue(guard.condition));
    guards_[id] = hash;
  }
  return guards_.at(last);
}

}  // namespace widthlint
