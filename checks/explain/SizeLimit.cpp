#include "checks/explain/SizeLimit.h"

#include <algorithm>

#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

using Product = SizeLimit::Product;

/// Writes `a * b - b` as `(a - 1) * b`.
void factorOut(std::map<Product, Int>& terms, bool inPython) {
  for (const auto& [product, coefficient] : std::map(terms))
    for (size_t index = 0; coefficient > 0 && product.size() > 1 && index < product.size();
         ++index) {
      Product rest = product;
      rest.erase(rest.begin() + static_cast<ptrdiff_t>(index));
      const auto lesser = terms.find(rest);
      if (lesser == terms.end() || lesser->second != -coefficient) continue;
      terms.erase(lesser);
      terms.erase(product);
      const SizeLimit::Size& size = product[index];
      rest.insert(rest.begin(),
                  {(inPython || size.isInt64 ? "(" : "((int64_t)") + size.text + " - 1)", true});
      terms[rest] += coefficient;
      break;
    }
}

}  // namespace

bool SizeLimit::implies(const SizeLimit& other) const {
  std::map<Product, Int> excess = terms;
  for (const auto& [product, coefficient] : other.terms) excess[product] -= coefficient;
  return type.max() <= other.type.max() &&
         std::ranges::all_of(excess, [](const auto& term) { return term.second >= 0; });
}

std::string SizeLimit::sizeText(bool inPython) const {
  std::map<Product, Int> factored = terms;
  factorOut(factored, inPython);
  std::vector<std::pair<Product, Int>> parts(factored.begin(), factored.end());
  std::ranges::sort(parts, std::greater{}, [](const auto& part) {
    return std::tuple(part.second > 0, part.first.size(), part.first);
  });
  std::string sum;
  for (const auto& [product, coefficient] : parts) {
    const Int factor = coefficient < 0 ? -coefficient : coefficient;
    std::vector<std::string> words;
    for (const Size& size : product) words.push_back(size.text);
    if (factor != 1 || product.empty()) words.push_back(toString(factor));
    const bool canWrap = words.size() > 1 || (sum.empty() && parts.size() > 1);
    if (canWrap && !inPython && !product.empty() && !product.front().isInt64)
      words.front().insert(0, "(int64_t)");
    sum += (coefficient < 0 ? " - " : sum.empty() ? "" : " + ") + llvm::join(words, " * ");
  }
  return sum;
}

std::string SizeLimit::limitText(bool inPython) const {
  if (inPython || type.bits != 32) return toString(type.max());
  return type.isSigned ? "INT_MAX" : "UINT_MAX";
}

}  // namespace widthlint
