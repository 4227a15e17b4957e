#pragma once

#include "checks/analysis/Bounds.h"

namespace widthlint {

/// Those of the subject's `possible` values that would be a fault, as intervals.
std::vector<Interval> faultyValues(Question question, const Program& program, const Sink& sink,
                                   ValueId subject, Interval possible);

/// What the value can be, given what its operands can. An operand that is read whole and may have
/// wrapped can be anything in its type.
Interval rangeFromOperands(const Program& program, ValueId id,
                           llvm::function_ref<Interval(ValueId)> rangeOf);

}  // namespace widthlint
