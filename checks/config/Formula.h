#pragma once

#include <vector>

#include "checks/model/Operation.h"
#include "llvm/Support/Error.h"

namespace widthlint {

/// An expression in a function's description or in a contract: C's integer operators, with `2^31`
/// for a power.
struct Formula {
  enum class Kind {
    Number,
    Name,
    Member,  ///< Operand 0's field `name`.
    Index,
    Call,    ///< A free function.
    Method,  ///< Operand 0 is the object.
    Operation,
  };

  Kind kind = Kind::Number;
  Int number = 0;
  std::string name;
  Op op = Op::Constant;  ///< And and Or are logical.
  std::vector<Formula> operands;
};

llvm::Expected<Formula> parseFormula(llvm::StringRef text);

}  // namespace widthlint
