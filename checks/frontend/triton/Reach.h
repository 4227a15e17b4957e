#pragma once

#include "checks/frontend/triton/Interpreter.h"

namespace widthlint::triton {

/// Tells which code may lead to a launch or to a C++ extension. It goes by the names that the code
/// mentions, so it errs towards yes.
class Reach {
 public:
  explicit Reach(Interpreter& interpreter) : interpreter_(interpreter) {}

  /// `code` is a function, or the module's tree for its top level.
  bool leadsToDevice(const Module& module, const Node& code);

 private:
  struct Mentions {
    bool isDevice = false;  ///< It launches, or names a kernel or an extension.
    std::map<const Node*, const Module*> definitions;
  };

  const Mentions& mentionsIn(const Module& module, const Node& code);
  void addName(const Module& module, const Node& name, Mentions& mentions);
  void addCallee(const Module& module, const Node& code, const Node& callee, Mentions& mentions);
  static void addObject(const Object& object, Mentions& mentions);

  Interpreter& interpreter_;
  std::map<const Node*, Mentions> mentions_;
};

}  // namespace widthlint::triton
