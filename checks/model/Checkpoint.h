#pragma once

#include <functional>

#include "checks/model/Finding.h"

namespace widthlint {

/// A place in host code where a test of sizes can be written, as a front end describes it.
struct Checkpoint {
  /// Values with their source text, or with none if it cannot be repeated at this place.
  using Spellings = std::vector<std::pair<ValueId, std::optional<std::string>>>;

  std::string place;  ///< The same for every instantiation and expansion of that code.
  /// Values that the statement itself spells, such as a launch's arguments.
  Spellings spelled;
  /// The text that gives a variable or an input there, if one is in scope.
  std::function<std::optional<std::string>(ValueId)> nameOf;
  /// The edits that let the code go on only if `size <= limit`. Empty if they cannot be made.
  std::function<std::vector<Edit>(const std::string& size, const std::string& limit)> write;
};

/// A front end's checkpoints for one program.
struct Checkpoints {
  /// Those before `subject` is computed for `sink`, the best first.
  std::function<std::vector<Checkpoint>(const Program&, const Sink&, ValueId subject)> before;
  /// The condition of `guard`, if it chooses between 32-bit code and its 64-bit twin.
  std::function<std::optional<Checkpoint>(const Program&, const Guard& guard)> inDispatch;
};

}  // namespace widthlint
