#pragma once

#include <optional>
#include <vector>

#include "checks/analysis/Problem.h"

namespace widthlint {

/// A product of terms, in sorted order.
class Monomial {
 public:
  Monomial() = default;
  explicit Monomial(TermId atom) : atoms_{atom}, degree_(1) {}

  const TermId* begin() const { return atoms_.data(); }
  const TermId* end() const { return atoms_.data() + degree_; }
  unsigned degree() const { return degree_; }

  std::optional<Monomial> times(const Monomial& other) const;
  std::optional<Monomial> over(const Monomial& divisor) const;

  friend auto operator<=>(const Monomial&, const Monomial&) = default;

 private:
  /// With the degree, a monomial then takes 32 bytes and needs no allocation.
  static constexpr unsigned kMostDegree = 7;
  std::array<TermId, kMostDegree> atoms_{};
  uint32_t degree_ = 0;
};

/// Operations give nothing when a result would be too large to reason about.
class Polynomial {
 public:
  struct Part {
    Monomial monomial;
    Int coefficient;
    friend bool operator==(const Part&, const Part&) = default;
  };

  Polynomial() = default;
  explicit Polynomial(Int coefficient, Monomial monomial = {});

  const std::vector<Part>& parts() const { return parts_; }

  /// this + coefficient * monomial * other
  std::optional<Polynomial> plus(const Polynomial& other, Int coefficient = 1,
                                 const Monomial& monomial = {}) const;
  std::optional<Polynomial> times(const Polynomial& other) const;
  /// Only if every part divides exactly.
  std::optional<Polynomial> over(const Part& divisor) const;

  friend bool operator==(const Polynomial&, const Polynomial&) = default;

 private:
  std::vector<Part> parts_;
};

}  // namespace widthlint
