#pragma once

#include <map>
#include <vector>

#include "checks/model/Integer.h"

namespace widthlint {

/// A condition such as `rows * cols <= INT_MAX`, in the user's names.
struct SizeLimit {
  struct Size {
    std::string text;
    bool isInt64 = false;

    friend auto operator<=>(const Size&, const Size&) = default;
  };
  using Product = std::vector<Size>;  ///< Sorted. Empty for the constant term.

  std::map<Product, Int> terms;  ///< With their coefficients.
  IntType type;                  ///< Their sum must fit it.

  /// Whether it is at least as strict as `other`, for sizes that are not negative.
  bool implies(const SizeLimit& other) const;
  /// In Python, or in C with the casts that keep it from wrapping.
  std::string sizeText(bool inPython) const;
  std::string limitText(bool inPython) const;
};

}  // namespace widthlint
