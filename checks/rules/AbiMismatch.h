#pragma once

// Finds a value that a caller and a separately compiled callee lay out differently, such as an
// `int` that is read as an `int64_t`.

#include "checks/model/Finding.h"

namespace widthlint {

inline constexpr std::string_view kAbiMismatch = "width-abi-mismatch";

/// How a value gets across, which decides the differences that matter.
enum class Crossing {
  /// From a generated header into compiled code. Every leaf must agree.
  Descriptor,
  /// Through `void *args[]` into a kernel. Spare bytes are harmless, and so is an integer that
  /// holds an address.
  Launch,
  /// Between translation units, where equal names may be a coincidence. Only widths count.
  Link,
};

struct AbiVerdict {
  std::vector<Finding> findings;
  std::vector<std::string> undecided;  ///< Why some slots could not be compared.
};

/// Compares a call with the function that receives it, slot by slot.
AbiVerdict compareCall(const Signature& caller, const Signature& callee, Crossing crossing);

/// Adds a mismatch, unless another path or build has given the same one with no more doubt.
void addMismatch(Finding finding, std::vector<Finding>& findings);

/// Compares each file's view of a function, and of the structs that it passes, with the definition
/// in another file.
std::vector<Finding> compareLinkedFiles(std::span<const Boundaries* const> files);

}  // namespace widthlint
