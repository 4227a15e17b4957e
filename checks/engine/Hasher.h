#pragma once

// Hashes values and guards by their structure and their places in the source, to tell when two
// expansions of the same code ask the same question.

#include "checks/model/Traversal.h"
#include "llvm/ADT/Hashing.h"

namespace widthlint {

llvm::hash_code hashOf(const Site& site);

class Hasher {
 public:
  /// Describing an origin costs more than a value's hash, so hashers share the results.
  struct Sites {
    explicit Sites(const OriginTable& origins) : origins(origins) {}

    const OriginTable& origins;
    llvm::DenseMap<OriginId, llvm::hash_code> known;
  };

  /// An input is either `Shared` by the expansions and known by its id, or each has its `Own`,
  /// which is known by its name and the order in which it is met.
  enum class Inputs { Shared, Own, OwnOnlyInKernels };

  Hasher(const Program& program, Sites& sites, Inputs inputs)
      : program_(program), sites_(sites), inputs_(inputs) {}

  /// For what an input stands for in a loop, which its operands do not say.
  void salt(ValueId input, llvm::hash_code salt) { values_[input] = salt; }

  llvm::hash_code ofOrigin(OriginId origin);
  llvm::hash_code ofValue(ValueId root);
  llvm::hash_code ofGuard(GuardId last);

 private:
  const Program& program_;
  Sites& sites_;
  Inputs inputs_;
  Traversal traversal_{program_.values};
  llvm::DenseMap<ValueId, size_t> values_;
  llvm::DenseMap<GuardId, size_t> guards_{{kAlways, 0}};
  llvm::DenseMap<llvm::hash_code, unsigned> namesakes_;
};

}  // namespace widthlint
