#include "checks/explain/Summary.h"

#include "checks/model/LoneProducts.h"
#include "checks/model/Wording.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

/// More of either would push the size off the first line of an editor's hint.
constexpr size_t kMostParameters = 4;
constexpr size_t kMostArguments = 5;

Consequence ofAccess(const Sink& sink, bool isShort) {
  const char* action = sink.direction == Direction::Write  ? "writes to the wrong place"
                       : sink.direction == Direction::Read ? "reads from the wrong place"
                                                           : "accesses the wrong place";
  if (isShort)
    return {Effect::SilentCorruption, action,
            "the wrapped offset lands inside the buffer: silent corruption"};
  return {Effect::Crash, action, "the wrapped offset lands outside the buffer"};
}

Consequence ofTest(const Fault& fault, const Witness& witness) {
  const Chain& chain = fault.answer.excerpt.chain;
  const Evaluation test = evaluate(chain, witness.inputs)[chain.sink.context];
  const bool isLoop = fault.sink.kind == SinkKind::LoopStep;
  if (test.machine == 0)
    return {Effect::SilentCorruption, "leaves work undone",
            isLoop ? "the loop then ends too early" : "the test then skips work"};
  if (isLoop && witness.actual >= 0)
    return {Effect::Hang, "never ends a loop", "the loop then repeats work, and may never end"};
  if (isLoop) return {Effect::Crash, "runs out of bounds", "the loop then leaves its range"};
  if (witness.actual >= 0 && witness.actual < witness.intended)
    return {Effect::SilentCorruption, "works on the wrong elements",
            "the test then passes for the wrong element"};
  return {Effect::Crash, "runs out of bounds", "the test then lets a thread out of bounds"};
}

/// Whether the text starts with the name, or lists it before its `=`: "q, k = [2, 64]".
bool mentions(llvm::StringRef argument, llvm::StringRef name) {
  return llvm::any_of(llvm::split(argument.split(" = ").first, ", "), [&](llvm::StringRef size) {
    return size.take_until([](char letter) { return letter == '.' || letter == '['; }) == name;
  });
}

/// "run(x)". Of a long list, only the parameters that the sizes name.
std::string callOf(const Fault& fault, const std::vector<std::string>& arguments) {
  std::vector<std::string> shown = fault.program.parameters;
  if (shown.size() > kMostParameters) {
    std::erase_if(shown, [&](const std::string& name) {
      return llvm::none_of(arguments,
                           [&](const std::string& each) { return mentions(each, name); });
    });
    shown.resize(std::min(shown.size(), kMostParameters));
    shown.emplace_back("...");
  }
  const std::string name = fault.origins.describe(fault.program.entry).function;
  return name.empty() ? "the top level" : name + "(" + llvm::join(shown, ", ") + ")";
}

}  // namespace

Consequence consequenceOf(const Fault& fault) {
  const Sink& sink = fault.sink;
  const Witness& witness = *fault.answer.witness;
  const bool isShort = witness.actual >= 0 && witness.actual < witness.intended;
  switch (sink.kind) {
    case SinkKind::Access: return ofAccess(sink, isShort);
    case SinkKind::BoundsTest:
    case SinkKind::LoopStep: return ofTest(fault, witness);
    case SinkKind::Launch:
      if (witness.actual == 0 || (sink.limit != 0 && witness.actual > sink.limit))
        return {Effect::RejectedLaunch, "has its launch rejected", "the device rejects the launch"};
      return {Effect::SilentCorruption, "leaves work undone",
              "the launch is too small, and part of the work is silently left out"};
    case SinkKind::Allocation:
      if (isShort)
        return {Effect::SilentCorruption, "allocates or copies too little",
                "the size comes out too small"};
      return {Effect::Crash, "asks for a negative or huge size",
              "the size comes out negative or huge"};
    case SinkKind::Divisor: return {Effect::Crash, "divides by zero"};
    case SinkKind::Size: break;
  }
  if (sink.limit != 0) return {Effect::WrongSize, "breaks the contract " + quote(sink.target)};
  if (sink.target == kComparison) return {Effect::WrongSize, "tests a wrong size"};
  if (sink.target == kFloatConversion) return {Effect::WrongSize, "computes with a wrong size"};
  return {Effect::WrongSize, "passes on a wrong size"};
}

std::string summaryOf(const Fault& fault, const Consequence& consequence,
                      const std::vector<std::string>& arguments, const BreakingSize& size) {
  llvm::ArrayRef<std::string> rest = llvm::ArrayRef(arguments).take_front(kMostArguments);
  std::string text = callOf(fault, arguments) + " " + consequence.action;
  if (!size.grows) {
    text += " at any size";
  } else {
    text += " from " + rest.front();
    rest = rest.drop_front();
  }
  if (!rest.empty()) text += ", with " + llvm::join(rest, ", ");
  if (arguments.size() > kMostArguments) text += ", ...";
  // The footprint takes an element of unknown type for a half.
  const bool isTypeOpen = fault.sink.kind == SinkKind::Access && fault.sink.elementSize == 0;
  return text + " (" + roughBytes(size.bytes) + (isTypeOpen ? " of half)" : ")");
}

}  // namespace widthlint
