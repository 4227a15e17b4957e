#pragma once

#include "checks/frontend/triton/python/Module.h"
#include "checks/model/Origin.h"

namespace widthlint::triton {

using python::Module;
using python::Node;
using python::Syntax;

/// How a repair can make the value of an expression 64-bit.
enum class Role {
  Plain,
  ProgramId,  ///< These three calls give tensors, so `.to(tl.int64)` can follow them.
  Load,
  Range,
  Cast,  ///< It names a type.
};

struct Place {
  const Module* module = nullptr;
  const Node* node = nullptr;
  const Node* function = nullptr;
  Role role = Role::Plain;
  const Node* type = nullptr;  ///< Of a cast.
};

class Origins final : public OriginTable {
 public:
  OriginId intern(const Module& module, const Node& node, const Node* function);
  void setRole(OriginId origin, Role role, const Node* type = nullptr);
  const Place& operator[](OriginId origin) const { return places_[origin]; }
  Origin describe(OriginId origin) const override;

 private:
  std::vector<Place> places_{Place{}};
  std::map<const Node*, OriginId> ids_;
};

}  // namespace widthlint::triton
