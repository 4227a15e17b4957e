#include "checks/analysis/Memo.h"

#include "llvm/Support/xxhash.h"

namespace widthlint {

void KeyBuilder::add(Int number) {
  words_.push_back(static_cast<uint64_t>(number));
  words_.push_back(static_cast<uint64_t>(number >> 64));
}

void KeyBuilder::add(Interval range) {
  add(range.low);
  add(range.high);
}

void KeyBuilder::add(const Problem& problem) {
  add(static_cast<Int>(problem.terms().size()));
  add(problem.subject());
  for (const Term& term : problem.terms()) {
    const InputKind kind =
        term.op == Op::Input ? problem.program()[term.input].kind : InputKind::Unknown;
    const auto [a, b, c] = term.operands;
    words_.push_back(uint64_t{a} << 32 | b);
    words_.push_back(uint64_t{c} << 32 | static_cast<unsigned>(term.op) << 24 |
                     static_cast<unsigned>(kind) << 16 | unsigned{term.type.bits} << 8 |
                     unsigned{term.type.isSigned});
    add(term.range);
  }
}

void KeyBuilder::add(std::span<const Limit> limits) {
  words_.push_back(limits.size());
  for (const Limit& limit : limits) {
    words_.push_back(limit.term);
    add(limit.most);
  }
}

Memo::Key KeyBuilder::key() const {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(
      {reinterpret_cast<const uint8_t*>(words_.data()), words_.size() * sizeof(uint64_t)});
  return {hash.low64, hash.high64};
}

}  // namespace widthlint
