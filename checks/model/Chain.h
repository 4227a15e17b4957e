#pragma once

#include <map>

#include "checks/model/Program.h"

namespace widthlint {

/// A finding as a small typed program that runs without the source. Each node's operands come
/// before it, and inputs have distinct names. Nodes carry no origin.
struct Chain {
  std::vector<Value> nodes;
  std::vector<ValueId> guards;  ///< Conditions that hold, in machine arithmetic, at the sink.
  Sink sink;                    ///< Its kind, value, context, element size, target and limit.
  std::optional<Launch> launch;
};

struct Witness {
  std::map<std::string, Int> inputs;  ///< Every input of the chain, by name.
  Int intended = 0;
  Int actual = 0;
};

}  // namespace widthlint
