#pragma once

#include "checks/frontend/clang/Memory.h"
#include "checks/frontend/clang/Origins.h"
#include "checks/frontend/clang/Tensors.h"
#include "checks/summary/Summary.h"

namespace widthlint {

/// How other files know the function. Empty unless they can call it, it is no kernel, and
/// its callers all belong to the project.
std::string linkNameOf(const clang::FunctionDecl* function);

/// Summarizes one program's calls of project functions whose bodies are in other files.
class CallRecorder {
 public:
  CallRecorder(Builder& builder, Memory& memory) : builder_(builder), memory_(memory) {}

  void beginCall(std::string callee) { calls_.push_back({std::move(callee), builder_.guard()}); }
  void addArgument(unsigned index, Datum argument, OriginId origin);

  /// Call it when loops are solved, and before the tensors' sizes are related.
  void finish(const Tensors& tensors, const AstOrigins& origins, std::vector<OutgoingCall>& calls);

 private:
  struct Call {
    std::string callee;
    GuardId guard;
    std::vector<Summary::Binding> bindings;
    std::multimap<const Past*, Summary::Place> objects;
  };

  void addDatum(Datum datum);
  void addCell(Cell* cell);
  void addPast(const Past* past, const Cell* overwritten);
  void bind(ValueId value);
  void enter(std::string step, llvm::function_ref<void()> add);

  Builder& builder_;
  Memory& memory_;
  std::vector<Call> calls_;
  Summary::Place place_;
  OriginId origin_ = kNoOrigin;
};

}  // namespace widthlint
