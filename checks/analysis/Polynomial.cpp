#include "checks/analysis/Polynomial.h"

namespace widthlint {
namespace {

/// Products multiply the number of parts, so a larger polynomial is given up.
constexpr size_t kMostParts = 40;

}  // namespace

std::optional<Monomial> Monomial::times(const Monomial& other) const {
  Monomial product;
  product.degree_ = degree_ + other.degree_;
  if (product.degree_ > kMostDegree) return std::nullopt;
  std::ranges::merge(*this, other, product.atoms_.begin());
  return product;
}

std::optional<Monomial> Monomial::over(const Monomial& divisor) const {
  if (!std::ranges::includes(*this, divisor)) return std::nullopt;
  Monomial quotient;
  quotient.degree_ = degree_ - divisor.degree_;
  std::ranges::set_difference(*this, divisor, quotient.atoms_.begin());
  return quotient;
}

Polynomial::Polynomial(Int coefficient, Monomial monomial) {
  if (coefficient != 0) parts_.push_back({monomial, coefficient});
}

std::optional<Polynomial> Polynomial::plus(const Polynomial& other, Int coefficient,
                                           const Monomial& monomial) const {
  Polynomial sum;
  sum.parts_.reserve(parts_.size() + other.parts_.size());
  sum.parts_ = parts_;
  for (const Part& part : other.parts_) {
    const std::optional<Monomial> product =
        monomial.degree() == 0 ? part.monomial : part.monomial.times(monomial);
    const Int scaled = saturatingProduct(part.coefficient, coefficient);
    if (!product || !Interval::point(scaled).isPoint()) return std::nullopt;
    auto place = std::ranges::lower_bound(sum.parts_, *product, {}, &Part::monomial);
    if (place == sum.parts_.end() || place->monomial != *product)
      place = sum.parts_.insert(place, {*product, 0});
    place->coefficient += scaled;
    if (place->coefficient == 0) sum.parts_.erase(place);
  }
  if (sum.parts_.size() > kMostParts) return std::nullopt;
  return sum;
}

std::optional<Polynomial> Polynomial::times(const Polynomial& other) const {
  std::optional<Polynomial> product = Polynomial();
  for (const Part& part : parts_)
    if (product) product = product->plus(other, part.coefficient, part.monomial);
  return product;
}

std::optional<Polynomial> Polynomial::over(const Part& divisor) const {
  std::optional<Polynomial> quotient = Polynomial();
  for (const Part& part : parts_) {
    const std::optional<Monomial> monomial = part.monomial.over(divisor.monomial);
    if (!quotient || !monomial || part.coefficient % divisor.coefficient != 0) return std::nullopt;
    quotient = quotient->plus(Polynomial(part.coefficient / divisor.coefficient, *monomial));
  }
  return quotient;
}

}  // namespace widthlint
