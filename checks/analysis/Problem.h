#pragma once

#include "checks/analysis/Demand.h"
#include "checks/analysis/Interval.h"
#include "llvm/ADT/DenseSet.h"

namespace widthlint {

using TermId = uint32_t;

/// An operation in ideal integers; only Convert wraps. Min and Max carry `a <= b` as a third
/// operand, so that a proof can take the two cases apart.
struct Term {
  Op op = Op::Constant;
  IntType type;
  std::array<TermId, 3> operands{};
  Interval range;            ///< What is known of it before any reasoning.
  ValueId input = kNoValue;  ///< The program's input, for Op::Input.

  unsigned arity() const { return op == Op::Min || op == Op::Max ? 3 : operandCount(op); }
};

/// One question about a program, as terms in which equal expressions are one. Operands come first.
///
/// The *subject* is the value that is asked about. Its operands are assumed not to have wrapped,
/// since each is the subject of another question. Guards see wrapped values, except for bounds
/// tests, which are sinks of their own.
class Problem {
 public:
  Problem(const Program& program, ValueId subject);

  const Program& program() const { return program_; }
  const std::vector<Term>& terms() const { return terms_; }
  const Term& operator[](TermId id) const { return terms_[id]; }
  /// The terms up to this one are those that it is computed from.
  TermId subject() const { return subject_; }
  ValueId subjectValue() const { return subjectValue_; }

  /// Such a question is the merged history of many branches and stores. Only ranges are tried.
  bool isHuge() const { return terms_.size() > kMostTerms; }

  void require(Condition condition);
  /// The ideal value, with nothing assumed of it.
  TermId ideal(ValueId id) { return termFor(id, {Reading::Ideal, false}); }

  /// The term of a value, if the question uses it.
  std::optional<TermId> find(ValueId id) const;

  TermId product(TermId a, TermId b) { return make(Op::Mul, kInt64, a, b); }

  /// Every variable and input that was met, with its term.
  const std::vector<std::pair<ValueId, TermId>>& named() const { return named_; }

  /// Marks the terms that `root` is computed from, and itself.
  std::vector<bool> coneOf(TermId root) const;

 private:
  static constexpr size_t kMostTerms = 2500;
  /// The tables start with room for this many, so that most never grow.
  static constexpr unsigned kUsualTerms = 190;

  enum class Reading { Subject, Ideal, Machine };
  struct Context {
    Reading reading;
    bool certain;  ///< It is computed whatever the inputs, so assumptions about it hold.
  };
  static constexpr Context kOfInputs{Reading::Ideal, false};
  /// The operation with its type and operands, or a constant's two halves.
  using Key = std::tuple<uint16_t, uint64_t, uint64_t>;
  /// The general hash of a tuple costs more than all the rest of making a term.
  struct KeyInfo : llvm::DenseMapInfo<Key> {
    static unsigned getHashValue(const Key& key) {
      constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
      const auto [op, low, high] = key;
      return ((low * kGoldenRatio + high + (uint64_t{op} << 32)) * kGoldenRatio) >> 32;
    }
  };

  static uint32_t keyOf(ValueId id, Context context) {
    return id << 3 | static_cast<unsigned>(context.reading) << 1 | unsigned{context.certain};
  }
  TermId termFor(ValueId id, Context context);
  TermId build(ValueId id, Context context);
  TermId operandTerm(ValueId id, unsigned index, Context context);
  TermId whole(ValueId id, TermId term, Context context);
  TermId make(Op op, IntType type, TermId a, TermId b = 0, TermId c = 0);
  TermId constant(Int value);
  TermId intern(Term term, Int constant);
  void restrict(TermId id, Interval range) { terms_[id].range = terms_[id].range.meet(range); }

  const Program& program_;
  ValueId subjectValue_;
  TermId subject_ = 0;
  std::vector<Term> terms_;
  llvm::DenseMap<Key, TermId, KeyInfo> interned_{kUsualTerms};
  llvm::DenseMap<uint32_t, TermId> built_{4 * kUsualTerms};  ///< By `keyOf`.
  llvm::DenseSet<ValueId> trusted_;
  std::vector<std::pair<ValueId, TermId>> named_;
};

}  // namespace widthlint
