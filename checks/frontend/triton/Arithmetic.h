#pragma once

#include "checks/frontend/triton/Object.h"
#include "checks/model/Builder.h"

namespace widthlint::triton {

/// The most elements that a tensor, or any size on the host, is taken to have.
constexpr Int kMostElements = powerOfTwo(40);

/// The most elements that a tensor in a kernel may have.
constexpr Int kMostLanes = powerOfTwo(20);

/// What a parameter's name says about its plausible values.
InputKind kindOfName(std::string_view name);

/// Integer typing: Python's on the host and for constexprs, Triton's for tensors.
class Arithmetic {
 public:
  explicit Arithmetic(Builder& builder) : builder_(builder) {}

  bool onDevice() const { return onDevice_; }
  void setOnDevice(bool onDevice) { onDevice_ = onDevice; }
  /// The CuTe DSL types integers in its own way, in all the code that it traces.
  bool isCute() const { return isCute_ && onDevice_; }
  void setCute(bool isCute) { isCute_ = onDevice_ = isCute; }
  /// An element of a shape or of the strides that a kernel got at run time.
  Integer passed(Integer element, const Property& list) {
    return list.isWide ? Integer{element.id, false} : toTensor(element);
  }

  Integer literal(Int value) { return {builder_.constant(value, kInt64)}; }
  Integer boolean(bool value) { return {builder_.truth(value)}; }
  /// A truth value that nothing determines.
  ValueId flag(std::string name, OriginId origin);
  /// The outcome of a test that is asked of `unknown`, the same each time.
  ValueId test(Unknown& unknown, std::string_view question);

  std::optional<Integer> integer(const Object& object);
  std::optional<Int> constant(const Object& object) const;
  Integer truth(const Object& object, OriginId origin);
  ValueId withoutCopies(ValueId id) const;

  /// Gives a Python integer the type that Triton gives it in a variable.
  Integer toTensor(Integer value);
  /// Converts to `type`. A Python integer that does not fit is a compile error, so it is known to.
  ValueId fit(Integer value, IntType type);
  IntType commonType(Integer a, Integer b) const;

  Integer binary(Op op, Integer a, Integer b, OriginId origin);
  Integer compare(Op op, Integer a, Integer b, OriginId origin);
  Integer negate(Integer value, OriginId origin);
  Integer select(Integer condition, Integer a, Integer b, OriginId origin);
  Integer divideUp(Integer a, Integer b, OriginId origin);
  Integer nextPowerOfTwo(Integer value, OriginId origin);
  std::optional<Integer> power(Integer base, Integer exponent, OriginId origin);

  /// Whether the current path has already tested `condition`, and with which result.
  std::optional<bool> outcome(ValueId condition) const;
  /// The conditions that hold on the current path, split at each `and`, with their polarity.
  std::vector<std::pair<ValueId, bool>> pathLiterals() const;

  /// Assumes a condition that holds wherever the values in it are used, such as a lane's range.
  void require(ValueId condition);
  size_t requirementCount() const { return requirements_.size(); }
  /// Assumes again, after a branch or a loop, what was required inside it.
  void requireAgain(size_t since);
  void forgetRequirements(size_t since) { requirements_.resize(since); }

 private:
  IntType tensorType(Integer value) const;
  Integer pythonBinary(Op op, Integer a, Integer b, OriginId origin);
  void addLiterals(ValueId condition, bool holds, std::vector<std::pair<ValueId, bool>>& to) const;

  Builder& builder_;
  bool onDevice_ = false;
  bool isCute_ = false;
  std::vector<ValueId> requirements_;
  std::map<std::pair<ValueId, Int>, ValueId> fitTests_;
};

}  // namespace widthlint::triton
