#include "driver/probe/kernel/Pruning.h"

#include <set>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace widthlint::probing {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral kStart = "// widthlint: optional ";
constexpr llvm::StringLiteral kEnd = "// widthlint: end";
constexpr llvm::StringLiteral kLeftOut = "// widthlint: left out, since it does not compile: ";
/// Each round compiles again, and leaving one part out may break the parts that use it.
constexpr int kMostRounds = 12;

/// For each error, the lines (from 0) that led to it: its own, then those of the instantiations.
std::vector<std::vector<size_t>> linesOfErrors(StringRef log) {
  const llvm::Regex own("^probe\\.cu\\(([0-9]+)\\)");
  const llvm::Regex caller(" at line ([0-9]+)( of probe\\.cu)?$");
  std::vector<std::vector<size_t>> errors;
  for (const StringRef line : llvm::split(log, '\n')) {
    const bool starts = !line.starts_with(" ") && line.contains("error");
    if (starts) errors.emplace_back();
    llvm::SmallVector<StringRef> match;
    size_t number = 0;
    if (!errors.empty() && (starts ? own : caller).match(line, &match) &&
        !match[1].getAsInteger(10, number))
      errors.back().push_back(number - 1);
  }
  return errors;
}

/// Returns whether there was something to leave out.
bool leaveOut(std::string& text, StringRef log) {
  const auto lines = llvm::to_vector_of<StringRef>(llvm::split(text, '\n'));
  std::vector<std::optional<size_t>> partOf;
  std::vector<size_t> open;
  std::vector<size_t> endOf(lines.size());
  for (const auto [index, line] : llvm::enumerate(lines)) {
    if (line.starts_with(kStart)) open.push_back(index);
    partOf.push_back(open.empty() ? std::nullopt : std::optional(open.back()));
    if (line != kEnd || open.empty()) continue;
    endOf[open.back()] = index;
    open.pop_back();
  }
  std::set<size_t> failing;
  for (const std::vector<size_t>& trail : linesOfErrors(log)) {
    const auto blamed =
        llvm::find_if(trail, [&](size_t line) { return line < lines.size() && partOf[line]; });
    if (blamed != trail.end()) failing.insert(*partOf[*blamed]);
  }
  std::string kept;
  for (size_t index = 0; index < lines.size(); ++index) {
    if (!failing.contains(index)) {
      kept += lines[index].str() + "\n";
      continue;
    }
    const StringRef place = lines[index].drop_front(kStart.size());
    if (!place.empty()) kept += (kLeftOut + place + "\n").str();
    index = std::max(index, endOf[index]);
  }
  if (!failing.empty()) text = std::move(kept);
  return !failing.empty();
}

/// Each marker brought its own two line breaks.
std::string withoutMarkers(StringRef text) {
  std::string plain;
  bool joinsLast = true;
  for (const StringRef line : llvm::split(text, '\n')) {
    const bool isMarker = line.starts_with(kStart) || line == kEnd;
    if (!isMarker)
      plain += (joinsLast ? "" : "\n") + line.str() + (line.starts_with(kLeftOut) ? "\n" : "");
    joinsLast = isMarker;
  }
  return plain;
}

}  // namespace

std::string optionalStart(const std::optional<std::string>& place) {
  return ("\n" + kStart + place.value_or("") + "\n").str();
}

std::string optionalEnd() { return ("\n" + kEnd + "\n").str(); }

Compiled compileWithPruning(const Nvrtc& nvrtc, CudaSource& source) {
  Compiled compiled = nvrtc.compile(source);
  for (int round = 0;
       round < kMostRounds && !compiled.binary && leaveOut(source.text, compiled.log); ++round)
    compiled = nvrtc.compile(source);
  if (compiled.binary) source.text = withoutMarkers(source.text);
  for (StringRef line : llvm::split(source.text, '\n'))
    if (line.consume_front(kLeftOut)) compiled.leftOut.push_back(line.str());
  return compiled;
}

}  // namespace widthlint::probing
