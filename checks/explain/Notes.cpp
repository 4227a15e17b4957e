#include "checks/explain/Notes.h"

#include "checks/explain/Summary.h"
#include "checks/model/Wording.h"

namespace widthlint {
namespace {

/// "2^31", "about 2^31" or "3000000000".
std::string roughCount(Int count) {
  for (unsigned exponent = 15; exponent < 64; ++exponent) {
    const Int excess = count - powerOfTwo(exponent);
    if (excess >= 0 && excess <= powerOfTwo(exponent) / 100)
      return (excess == 0 ? "2^" : "about 2^") + std::to_string(exponent);
  }
  return toString(count);
}

}  // namespace

std::vector<std::string> notesOn(const Fault& fault) {
  const Sink& sink = fault.sink;
  std::vector<std::string> notes;
  if (const std::optional<Witness>& witness = fault.answer.witness;
      witness && witness->intended != witness->actual) {
    // After a division, the sink's value says nothing of the size that fails.
    const bool showsSize = witness->intended > fault.program[fault.subject].type.max();
    if (showsSize && sink.elementSize > 1)
      notes.push_back("fails at " + roughCount(witness->intended) + " elements (" +
                      roughBytes(witness->intended * sink.elementSize) + " at " +
                      std::to_string(sink.elementSize) + " bytes each)");
    else if (showsSize && sink.elementSize == 1)
      notes.push_back("fails at " + roughBytes(witness->intended));
    else if (showsSize)
      notes.push_back("fails when the value reaches " + roughCount(witness->intended));
    if (std::optional<std::string> note = consequenceOf(fault).note)
      notes.push_back(std::move(*note));
  }
  if (sink.launch != kOnHost && !fault.program.launches[sink.launch].visible)
    notes.emplace_back("no launch of this kernel is visible, so its parameters are taken as free");
  return notes;
}

}  // namespace widthlint
