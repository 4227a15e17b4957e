#include "checks/frontend/clang/NegativeStrides.h"

#include "checks/model/Substitution.h"
#include "checks/model/Traversal.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace widthlint {
namespace {

bool isSignedParameter(const Value& value) {
  return value.op == Op::Input && value.kind == InputKind::Parameter && value.type.isSigned;
}

/// An item of a field such as `strides[]`, or a parameter with such a name. What a library's
/// accessor gives has a kind of its own, and is never negative.
bool isSignedStride(const Value& value) {
  if (!isSignedParameter(value)) return false;
  if (value.axis.measure != Measure::None) return value.axis.measure == Measure::Stride;
  const llvm::StringRef name = llvm::StringRef(value.name).substr(value.name.rfind('.') + 1);
  return !name.contains('(') &&
         (name.contains_insensitive("stride") || name.contains_insensitive("pitch") ||
          name.equals_insensitive("incx") || name.equals_insensitive("incy"));
}

/// Those, and whatever their names, the parameters that the code tests against a negative bound.
llvm::DenseSet<ValueId> signedStridesOf(const Program& program) {
  llvm::DenseSet<ValueId> strides;
  for (const auto [id, value] : llvm::enumerate(program.values)) {
    if (isSignedStride(value)) strides.insert(id);
    for (unsigned side = 0; side < 2 && isOrdering(value.op); ++side) {
      // -1 often stands for "none", and a type's own limit says nothing of its values.
      const Int bound = program.constantOf(program.sourceOf(value.operands[side])).value_or(0);
      const ValueId tested = program.sourceOf(value.operands[1 - side]);
      if (bound < -1 && bound > INT16_MIN && isSignedParameter(program[tested]))
        strides.insert(tested);
    }
  }
  return strides;
}

/// A product of unsigned values, or their sum, has no sign left to extend.
bool isUnsignedOffset(const Program& program, ValueId id) {
  const Value& value = program[id];
  return value.op == Op::Convert && value.type.isWide() &&
         program[value.operands[0]].type == kUInt32;
}

/// The strides that reach `offset` through an unsigned 32-bit value.
llvm::SmallVector<ValueId> stridesWithoutSign(const Program& program, ValueId offset,
                                              const llvm::DenseSet<ValueId>& signedStrides) {
  llvm::SmallVector<ValueId> strides;
  const auto isNumber = [&](ValueId id) { return !program[id].type.isBool(); };
  Traversal inside(program.values);
  const auto collect = [&](ValueId root) {
    inside.visit(root, isNumber, [&](ValueId id) {
      if (signedStrides.contains(id)) strides.push_back(id);
    });
  };
  if (program[offset].type == kUInt32) collect(offset);
  Traversal(program.values)
      .visit(
          offset, [&](ValueId id) { return isNumber(id) && !inside.saw(id); },
          [&](ValueId id) {
            if (isUnsignedOffset(program, id)) collect(id);
          });
  return strides;
}

/// The program's values and paths, as they are if one stride is negative.
class Reversal {
 public:
  Reversal(Builder& builder, ValueId stride, OriginId origin)
      : builder_(builder), traversal_(builder.program().values) {
    Value magnitude = builder[stride];
    isNegative_ = builder.exception("'" + magnitude.name + "' is negative");
    magnitude.name.insert(0, "-");
    // An origin tells the analysis that the value is meant to be negative.
    values_[stride] = builder.negate(builder.add(std::move(magnitude)), origin);
  }

  void repeat(Sink sink) {
    enterPath(sink.guard);
    builder_.assume(isNegative_, kNoOrigin);
    if (!builder_.reachable()) return;
    sink.guard = builder_.guard();
    sink.value = valueOf(sink.value);
    builder_.edit().sinks.push_back(std::move(sink));
  }

 private:
  ValueId valueOf(ValueId root) {
    const auto known = [&](ValueId id) { return values_.lookup_or(id, id); };
    traversal_.visit(root, [&](ValueId id) {
      if (const ValueId copy = withOperands(builder_, id, known); copy != id) values_[id] = copy;
    });
    return known(root);
  }

  void enterPath(GuardId end) {
    const std::vector<Guard>& guards = builder_.program().guards;
    std::vector<GuardId> path;
    for (; !guards_.contains(end); end = guards[end].parent) path.push_back(end);
    builder_.setGuard(guards_[end]);
    for (const GuardId id : llvm::reverse(path)) {
      builder_.assume(valueOf(guards[id].condition), kNoOrigin);
      guards_[id] = builder_.guard();
    }
  }

  Builder& builder_;
  Traversal traversal_;
  ValueId isNegative_ = kNoValue;
  llvm::DenseMap<ValueId, ValueId> values_;
  llvm::DenseMap<GuardId, GuardId> guards_{{kAlways, kAlways}};
};

}  // namespace

Program withNegativeStrides(Program program) {
  const llvm::DenseSet<ValueId> strides = signedStridesOf(program);
  if (strides.empty()) return program;
  Builder builder(std::move(program));
  std::map<ValueId, Reversal> reversals;
  // A dispatch repeats a launch, and one finding for each of its accesses is enough.
  llvm::DenseSet<std::pair<OriginId, OriginId>> done;
  for (const Sink& sink : std::vector(builder.program().sinks)) {
    const OriginId launch =
        sink.launch == kOnHost ? sink.origin : builder.program().launches[sink.launch].origin;
    if (sink.kind != SinkKind::Access || !done.insert({sink.origin, launch}).second) continue;
    for (const ValueId stride : stridesWithoutSign(builder.program(), sink.value, strides))
      reversals.try_emplace(stride, builder, stride, sink.origin).first->second.repeat(sink);
  }
  return std::move(builder).release();
}

}  // namespace widthlint
