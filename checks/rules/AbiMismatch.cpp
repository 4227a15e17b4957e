#include "checks/rules/AbiMismatch.h"

#include <set>

#include "checks/rules/LayoutComparison.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint {
namespace {

using llvm::formatv;

std::string slotName(const Signature& callee, size_t slot) {
  if (callee.hasResult && slot + 1 == callee.slots.size())
    return formatv("the result of '{0}'", callee.name);
  return formatv("argument {0} of '{1}'", slot + 1, callee.name);
}

bool holdsBytesAt(const Layout& layout, size_t index) {
  return index < layout.leaves.size() && layout.leaves[index].kind == LeafKind::Bytes;
}

bool same(const Layout& a, const Layout& b) { return !firstDifference(a, b, Crossing::Descriptor); }

/// Compares two layouts of one value, unless one of them is unknown.
void compareLayouts(const Layout& written, const Layout& read, const std::string& subject,
                    const Signature& caller, const Signature& callee, Crossing crossing,
                    AbiVerdict& verdict) {
  for (const Layout* side : {&written, &read}) {
    if (!side->unknownBecause) continue;
    verdict.undecided.push_back(subject + ": " + *side->unknownBecause);
    return;
  }
  const std::optional<size_t> index = firstDifference(written, read, crossing);
  if (!index) return;
  if (holdsBytesAt(written, *index) || holdsBytesAt(read, *index)) {
    verdict.undecided.push_back(subject + ": a union, bit-field or byte buffer has no one layout");
    return;
  }
  verdict.findings.push_back(
      describeMismatch({written, read, *index}, subject, caller.name, callee.name));
}

Finding describeSlotCount(const Signature& caller, const Signature& callee) {
  const std::string counts = formatv("is given {0} slot{1} but uses {2}", caller.slots.size(),
                                     caller.slots.size() == 1 ? "" : "s", callee.slots.size());
  Finding finding = makeAbiFinding(caller.site, caller.name, counts);
  finding.message = formatv("'{0}' {1}", callee.name, counts);
  finding.trace = {{Stage::Launch, caller.site, 0, true, "the slots are packed for this call"},
                   {Stage::Access, callee.site, 0, false,
                    callee.hasResult ? "one slot is used per parameter, and one for the result"
                                     : "one slot is used per parameter"}};
  return finding;
}

/// "x->elements" for "x->elements[1]", and nothing for a slot that is no element of a list.
std::optional<llvm::StringRef> listOf(const Layout& slot) {
  if (!slot.name.ends_with(']')) return std::nullopt;
  return llvm::StringRef(slot.name).rsplit('[').first;
}

/// The other slots that hold an element of the same list as `slot`.
std::vector<size_t> siblingsOf(const Signature& caller, size_t slot, size_t slots) {
  std::vector<size_t> siblings;
  const std::optional<llvm::StringRef> list = listOf(caller.slots[slot]);
  for (size_t other = 0; other < slots && list; ++other) {
    if (other != slot && listOf(caller.slots[other]) == list) siblings.push_back(other);
  }
  return siblings;
}

void compareSlot(const Signature& caller, const Signature& callee, size_t slot, Crossing crossing,
                 AbiVerdict& verdict) {
  const Layout& written = caller.slots[slot];
  const Layout& read = callee.slots[slot];
  const auto siblings =
      siblingsOf(caller, slot, std::min(caller.slots.size(), callee.slots.size()));
  const auto readAlike = [&](size_t other) { return same(callee.slots[other], read); };
  // Elements of a list that are read alike share one root cause.
  if (llvm::any_of(siblings, [&](size_t other) { return other < slot && readAlike(other); }))
    return;

  const size_t before = verdict.findings.size();
  compareLayouts(written, read, slotName(callee, slot), caller, callee, crossing, verdict);
  if (verdict.findings.size() == before) {
    if (crossing == Crossing::Descriptor &&
        llvm::any_of(written.leaves, [](const Leaf& leaf) { return leaf.record.has_value(); }))
      verdict.undecided.push_back(slotName(callee, slot) +
                                  ": IR does not say what lies behind a pointer to a struct");
    return;
  }
  if (const auto other = llvm::find_if_not(siblings, readAlike); other != siblings.end())
    verdict.findings.back().notes.push_back(
        formatv("the elements of the list disagree: '{0}' and '{1}' are read with different "
                "layouts, so no one C type describes both",
                written.name, caller.slots[*other].name));
}

/// A function as one file sees it.
struct View {
  const Signature* signature;
  const Boundaries* file;
};

/// Follows pointers to structs in both files at once.
class RecordWalk {
 public:
  RecordWalk(View caller, View callee, AbiVerdict& verdict)
      : caller_(caller), callee_(callee), verdict_(verdict) {}

  void follow(const Layout& written, const Layout& read) {
    for (auto [from, to] : llvm::zip(written.leaves, read.leaves)) {
      if (from.record && to.record && from.offset == to.offset &&
          seen_.emplace(*from.record, *to.record).second)
        compare(*from.record, *to.record);
    }
  }

 private:
  void compare(const std::string& writtenName, const std::string& readName) {
    const auto written = caller_.file->records.find(writtenName);
    const auto read = callee_.file->records.find(readName);
    if (written == caller_.file->records.end() || read == callee_.file->records.end()) return;
    compareLayouts(written->second, read->second,
                   formatv("'{0}', passed to '{1}'", writtenName, callee_.signature->name),
                   *caller_.signature, *callee_.signature, Crossing::Link, verdict_);
    follow(written->second, read->second);
  }

  View caller_;
  View callee_;
  AbiVerdict& verdict_;
  std::set<std::pair<std::string, std::string>> seen_;
};

std::vector<Finding> compareViews(View caller, View callee) {
  AbiVerdict verdict = compareCall(*caller.signature, *callee.signature, Crossing::Link);
  RecordWalk walk(caller, callee, verdict);
  for (auto [written, read] : llvm::zip(caller.signature->slots, callee.signature->slots))
    walk.follow(written, read);
  return std::move(verdict.findings);
}

/// A project may hold several programs, each with its own definition, so one that fits will do.
/// Without a definition, the declarations must agree with the first of them.
std::vector<Finding> compareWithDefinitions(View caller, std::span<const View> views) {
  const bool defined = llvm::any_of(views, [](View view) { return view.signature->defined; });
  std::vector<Finding> first;
  for (const View callee : defined ? views : views.first(1)) {
    if (defined && !callee.signature->defined) continue;
    if (callee.signature->slots.size() != caller.signature->slots.size() ||
        callee.signature->hasResult != caller.signature->hasResult)
      continue;
    std::vector<Finding> findings = compareViews(caller, callee);
    if (findings.empty()) return {};
    if (first.empty()) first = std::move(findings);
  }
  return first;
}

}  // namespace

void addMismatch(Finding finding, std::vector<Finding>& findings) {
  const auto same = llvm::find_if(findings, [&](const Finding& other) {
    return other.site == finding.site && other.message == finding.message;
  });
  if (same == findings.end())
    findings.push_back(std::move(finding));
  else if (finding.reasons.size() < same->reasons.size())
    *same = std::move(finding);
}

AbiVerdict compareCall(const Signature& caller, const Signature& callee, Crossing crossing) {
  AbiVerdict verdict;
  const size_t given = caller.slots.size();
  const size_t used = callee.slots.size();
  if (given < used || (given > used && crossing == Crossing::Descriptor)) {
    // Whatever follows a missing slot differs as well, and says nothing new.
    verdict.findings.push_back(describeSlotCount(caller, callee));
    return verdict;
  }
  for (size_t slot = 0; slot < used; ++slot) {
    if (crossing != Crossing::Launch && callee.hasResult && slot + 1 == used) {
      // A result travels the other way.
      compareLayouts(callee.slots[slot], caller.slots[slot], slotName(callee, slot), callee, caller,
                     crossing, verdict);
    } else {
      compareSlot(caller, callee, slot, crossing, verdict);
    }
  }
  return verdict;
}

std::vector<Finding> compareLinkedFiles(std::span<const Boundaries* const> files) {
  std::map<std::string_view, std::vector<View>> bySymbol;
  for (const Boundaries* file : files) {
    for (const Signature& signature : file->linked)
      bySymbol[signature.symbol].push_back({&signature, file});
  }
  std::vector<Finding> findings;
  std::set<std::pair<Site, Site>> causes;
  for (const auto& [symbol, views] : bySymbol) {
    for (const View caller : views) {
      if (caller.signature->defined) continue;
      for (Finding& finding : compareWithDefinitions(caller, views)) {
        if (causes.insert(std::minmax(finding.trace.front().site, finding.trace.back().site))
                .second)
          findings.push_back(std::move(finding));
      }
    }
  }
  return findings;
}

}  // namespace widthlint
