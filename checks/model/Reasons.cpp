#include "checks/model/Reasons.h"

#include <algorithm>

namespace widthlint {
namespace {

using enum ReasonKind;

constexpr ReasonInfo kReasons[] = {
    {Undecided, "undecided", "it is undecided, with neither a proof nor a breaking input",
     "The prover could not show that the value fits, and the search found no input that breaks it. "
     "The access counts as unknown."},
    {OnlyAsserted, "only-asserted", "only an assertion rules it out, and release builds drop that",
     "An assert proves nothing once NDEBUG is defined. A check that stays in release builds clears "
     "the finding."},
    {TypicalBound, "typical-bound", "it needs a size above its typical bound",
     "A size is ordinary unless its place among the axes or its name says that it grows. The key "
     "typical-bounds in .widthlint.yaml states what it reaches."},
    {NearLimit, "near-limit", "it needs a size within 1% of its limit",
     "The value wraps only when an input is about to leave its own type, or to fail its guard."},
    {Memory, "memory", "the call's buffers would not fit in the configured memory size",
     "The cheapest breaking call that was found needs more than largest-buffer in .widthlint.yaml, "
     "with all its buffers together."},
    {SharedMemory, "shared-memory", "it needs more shared memory than a device has",
     "The launch would be rejected long before its shared memory size wraps."},
    {BlockCount, "block-count", "it needs too many blocks",
     "Each block works on many elements, so a grid of this size would not fit in memory."},
    {UnfollowedValue, "unfollowed-value", "it needs a large value that was not followed",
     "The value comes from code whose result is not known, and nothing says that it grows."},
    {NoOrdinaryCall, "no-ordinary-call",
     "no valid call with ordinary sizes was found that breaks it",
     "The witness has several unusual sizes at once, or strides or a grid that do not follow from "
     "its sizes."},
    {FitsDevice, "fits-device", "it needs a block that no multiprocessor can hold",
     "An occupancy is 0 only for such a block, and no launch here asks for much shared memory."},
    {OpenIndexType, "open-index-type",
     "it needs an index type that the code leaves open to have 32 bits",
     "A template parameter that nothing instantiates, or a type from a missing header, was tried "
     "at 32 bits."},
    {CutOff, "cut-off", "it needs a call that was not followed, whose arguments are taken as free",
     "The function is recursive, or has more instantiations and calls than the budget allows. It "
     "was analyzed once more with free inputs."},
    {OtherBranch, "other-branch", "it is in a branch of an #if that no caller was analyzed with",
     "The function is judged by its callers, but they were compiled with another branch. This one "
     "was analyzed with free inputs."},
    {UnsolvedLoop, "unsolved-loop", "the values that the loop gives it were not followed",
     "The variable has no closed form, as in x = x * a + b, so it is taken to have any value at "
     "the top of an iteration."},
    {ByteValue, "byte-value", "an 8-bit value is usually a code, not a size",
     "Quantized weights, flags and characters wrap in 8 bits on purpose."},
    {NotACount, "not-a-count", "nothing shows that it counts elements",
     "The value leaves the visible code, and no access shows what it is."},
    {GuessedWidth, "guessed-width", "it is cut only if a type that is not visible has 64 bits",
     "A type comes from a missing header. Supply the header with -p or -I to settle it."},
    {IndexTable, "index-table", "it needs a table of more than 2^31 indices",
     "The buffer's elements are themselves used in addresses, and such tables are smaller than the "
     "data."},
    {OnlyAdds, "only-adds", "it only adds sizes that each fit",
     "A sum with no product in it wraps only when a term is already near its limit."},
    {UnlikelyLimit, "unlikely-limit", "this size is rarely left to follow the input",
     "Block sizes and grid.x are chosen with their limits in mind, unlike grid.y and grid.z."},
    {UnfollowedGuard, "unfollowed-guard", "the guard's value could not be followed",
     "The guard tests a value that is not known, so it may well be sufficient."},
    {UsuallyInt64, "usually-int64", "a tensor of this name is usually int64",
     "The tensor's type is not visible, and PyTorch's own operators take labels, indices and "
     "positions as int64."},
    {UncalledHelper, "uncalled-helper", "no caller is visible: its arguments may already be 64-bit",
     "A Triton function takes its types from its callers."},
    {GuardedByCallers, "guarded-by-callers",
     "it needs a caller from outside the project, whose own calls are judged one by one",
     "The function is private by convention, and each call of it in the project was followed. What "
     "those calls let through is reported with them."},
    {UnusualUse, "unusual-use", "it needs something unusual that no fact rules out",
     "The code is right as it is usually meant. It fails if, say, two pointer parameters lead to "
     "one object, or code out of sight changes a size after its test. The finding says what it "
     "needs."},
    {ThinEvidence, "thin-evidence",
     "nothing shows that its host lets this value grow with the input",
     "In Metal, strings and the CuTe DSL, much of what limits a size is out of sight. Only a clear "
     "case is shown by default, such as the offset of an output's row."},
    {WideVariant, "wide-variant", "the kernel is also instantiated with a 64-bit index type",
     "Its host is not read, and is taken to pick that variant for large inputs."},
    {UnprovenLanguage, "unproven-language", "too few sampled findings in its language were real",
     "A language's findings stay low until 70% of a random sample from real projects are real. "
     "Nothing else speaks against a finding that has only this reason."},
    {TestCode, "test-code", "it is in a test, which picks its own sizes",
     "The name of the file says that it is a test."},
    {ExampleCode, "example-code", "it is host code of a test or an example",
     "Tests, examples and benchmarks pick their own sizes. Their kernels keep their level, since "
     "people copy them. Any other program gets this reason if nothing can overflow from its "
     "'main'. Only a run on whole folders gives it."},
    {ThirdPartyCode, "third-party-code", "it is host code in a copy of another project",
     "A folder such as third_party holds whole libraries, of which a project uses a part. Their "
     "kernels and launchers keep their level. Only a run on whole folders gives this reason."},
    {NoCompute, "no-compute", "it is host code that no kernel or compute loop depends on",
     "Its function launches nothing, uses no tensor and walks no buffer with several axes, and its "
     "file has no kernel. Only a run on whole folders gives this reason."},
    {UnusedCode, "unused-code", "nothing in the project uses it",
     "No source of the checkout names the kernel or the private function. Only a run on whole "
     "folders gives this reason."},
    {NoKernel, "no-kernel", "no kernel was seen to call this device function",
     "It is in a header, and takes its positions as arguments, so only a caller can say how large "
     "they are. Only a run on whole folders with CUDA or HIP sources gives this reason."},
    {GuessedElementType, "guessed-element-type", "the type of a loaded element is not visible",
     "The element is taken to be int32. An assertion on the tensor's dtype settles it."},
    {InferredRole, "inferred-role", "that its size grows this far is only inferred",
     "The call breaks at a size that nothing marks as growing, at a table's entry, or with a view "
     "into a larger tensor. The key typical-bounds states what a size reaches."},
    {InferredLaunch, "inferred-launch", "no launch of the kernel is visible",
     "Its parameters are taken as free, and its grid as just large enough for them."},
    {GuessedInput, "guessed-input", "it is computed from a value that could only be guessed",
     "A tile size whose value is not visible, or the result of code that was not followed, is part "
     "of it."},
    {OrdinarySizes, "ordinary-sizes", "it breaks in a valid call with ordinary sizes",
     "The witness holds the other sizes at ordinary values, and all its buffers fit in the "
     "configured memory size."},
    {WeakGuard, "weak-guard", "a guard shows that its author meant to rule this out",
     "A test against a 32-bit limit lies on the way, and the witness passes it."},
    {WideSibling, "wide-sibling", "a sibling kernel indexes the same sizes in 64 bits",
     "A forward and a backward pass, or a gather and a scatter, see the same sizes."},
    {LayoutsDiffer, "layouts-differ", "the two sides disagree at every size",
     "A value is written with one layout and read with another."},
    {EarlierRelease, "earlier-release", "the level was given by a release that recorded no reasons",
     "The finding was read from an older report."},
};
static_assert(std::size(kReasons) == static_cast<size_t>(EarlierRelease) + 1,
              "one row for each kind");

}  // namespace

std::span<const ReasonInfo> allReasons() { return kReasons; }

const ReasonInfo& infoOf(ReasonKind kind) {
  return *std::ranges::find(kReasons, kind, &ReasonInfo::kind);
}

Reason because(ReasonKind kind, std::string text) {
  const ReasonInfo& info = infoOf(kind);
  return {std::string(info.id), text.empty() ? std::string(info.summary) : std::move(text)};
}

}  // namespace widthlint
