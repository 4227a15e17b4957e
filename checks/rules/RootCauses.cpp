#include "checks/rules/RootCauses.h"

#include <algorithm>
#include <numeric>

#include "checks/model/Traversal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

namespace widthlint {
namespace {

bool isLow(const Candidate& candidate) { return candidate.finding.level == Level::Low; }

void absorb(Finding& into, const Finding& other) {
  for (const TraceStep& step : other.trace) {
    if (!step.narrow || step.stage == Stage::Launch) continue;
    const auto last = into.trace.end() - 1;
    const auto same = std::ranges::find(into.trace.begin(), last, step.site, &TraceStep::site);
    if (same == last)
      into.trace.insert(last, step);
    else
      *same = step;
  }
  if (!other.fix) into.fix.reset();
  if (!into.fix) return;
  for (const Edit& edit : other.fix->edits)
    if (std::ranges::find(into.fix->edits, edit) == into.fix->edits.end())
      into.fix->edits.push_back(edit);
  if (into.fix->unsafeBecause.empty()) into.fix->unsafeBecause = other.fix->unsafeBecause;
}

/// The name of the thread's or the loop's position that a factor is, or is a multiple of.
std::string positionBehind(const Program& program, ValueId id) {
  const Value& value = program[id];
  if (!value.name.empty()) {
    const bool varies = dependsOn(program.values, id, [&](ValueId used) {
      return program[used].op == Op::Input && isPosition(program[used].kind);
    });
    return varies ? value.name : "";
  }
  if (value.op != Op::Copy && value.op != Op::Convert && value.op != Op::Mul) return {};
  for (const ValueId operand : operandsOf(value))
    if (std::string name = positionBehind(program, operand); !name.empty()) return name;
  return {};
}

/// Offsets of one function that start from the same 32-bit block index, or that are terms of one
/// buffer's addresses.
void addSharedPositions(const Fault& fault, const std::string& scope,
                        std::vector<std::string>& causes) {
  const Program& program = fault.program;
  if (fault.sink.kind != SinkKind::Access || program.isCut(fault.subject)) return;
  if (!fault.sink.target.empty()) causes.push_back(scope + " in " + fault.sink.target);
  Traversal(program.values)
      .visit(
          fault.subject,
          [&](ValueId id) { return program[id].type.isNarrow() && !program[id].type.isBool(); },
          [&](ValueId id) {
            if (program[id].op == Op::Input && program[id].kind == InputKind::BlockIndex)
              causes.push_back(scope + " from " + program[id].name);
          });
}

/// Sizes that one function cuts into the fields of one struct.
void addSharedStruct(const Fault& fault, const std::string& scope,
                     std::vector<std::string>& causes) {
  if (!fault.program.isCut(fault.subject)) return;
  for (const ValueId id : fault.answer.narrow) {
    const Value& value = fault.program[id];
    if (const size_t dot = value.name.rfind('.'); value.op == Op::Copy && dot != std::string::npos)
      causes.push_back(scope + " into " + value.name.substr(0, dot));
  }
}

/// Conditions are in the names of one entry function, so each other one needs its own guard.
void absorbConditions(Candidate& into, const Candidate& other) {
  if (other.finding.entry != into.finding.entry || into.conditions.empty()) return;
  if (other.conditions.empty()) into.conditions.clear();
  for (const std::string& condition : other.conditions)
    if (!llvm::is_contained(into.conditions, condition)) into.conditions.push_back(condition);
}

std::string fingerprintOf(const Finding& finding) {
  std::vector<std::string> parts;
  for (const TraceStep& step : finding.trace) {
    if (!step.narrow) continue;
    // Formatters add these when they break a line, and so move the place where long text is cut.
    constexpr size_t kComparedLetters = 100;
    std::string text = step.text;
    std::erase_if(text,
                  [](char c) { return llvm::isSpace(c) || llvm::StringRef("(),\\").contains(c); });
    parts.push_back(text.substr(0, kComparedLetters));
  }
  std::ranges::sort(parts);
  const std::string text = finding.function + "\n" + llvm::join(parts, "\n");
  constexpr size_t kDigits = 32;
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text)), true)
      .substr(0, kDigits);
}

}  // namespace

std::string keyOf(const Site& site) {
  return site.file + ":" + std::to_string(site.line) + ":" + std::to_string(site.column) + ":" +
         std::to_string(site.endColumn);
}

std::vector<std::string> causesOf(const Fault& fault, Question question, const Finding& finding) {
  const Program& program = fault.program;
  const auto placeOf = [&](OriginId origin) { return keyOf(fault.origins.describe(origin).site); };
  const std::string tag = question == Question::Wraps ? "" : finding.check;
  std::vector<std::string> causes{tag + keyOf(finding.site)};
  if (question == Question::IsZero)
    Traversal(program.values).visit(fault.subject, [&](ValueId id) {
      const Value& value = program[id];
      if (value.op == Op::Input && value.kind == InputKind::Resource && value.low == 0 &&
          value.origin != kNoOrigin)
        causes.push_back(tag + placeOf(value.origin));
    });
  const std::string scope = finding.site.file + ":" + finding.function;
  // Each branch of a dispatch launches on the same grid.
  if (question == Question::PassesLimit && fault.sink.kind == SinkKind::Launch)
    causes.push_back(scope + " on " + fault.sink.target);
  if (fault.sink.kind == SinkKind::Launch)
    causes.push_back(placeOf(fault.sink.origin) + fault.sink.target);
  if (question != Question::Wraps) return causes;
  addSharedPositions(fault, scope, causes);
  addSharedStruct(fault, scope, causes);
  if (program.hasInferredWidths && finding.fix)
    for (const Edit& edit : finding.fix->edits)
      causes.push_back(edit.file + "@" + std::to_string(edit.offset));

  causes.push_back(finding.function + " " + fault.origins.describe(fault.culprit()).text);
  // A counter and the bound that it runs to are widened together.
  if (fault.sink.kind == SinkKind::BoundsTest || fault.sink.kind == SinkKind::LoopStep)
    causes.push_back(placeOf(fault.sink.origin));
  // Two launchers of one kernel share its position, but not the sizes that they get wrong.
  const std::string entry = " under " + keyOf(finding.entry);
  for (const ValueId id : fault.positions) causes.push_back(placeOf(program[id].origin) + entry);
  for (const ValueId id : fault.answer.narrow) {
    if (program[id].origin != kNoOrigin) {
      const std::string place = placeOf(program[id].origin);
      causes.insert(causes.end(), {place, place + entry});
    }
    if (program[id].op != Op::Mul) continue;
    // `row * lda` and `row * ldb` both come from a narrow `row`.
    for (const ValueId factor : operandsOf(program[id]))
      if (const std::string name = positionBehind(program, factor); !name.empty())
        causes.push_back(scope + " by " + name);
  }
  return causes;
}

std::vector<Candidate> mergeByRootCause(std::vector<Candidate> candidates) {
  // The best candidate comes first, and so becomes the leader of its group.
  std::vector<size_t> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  const auto strengthOf = [&](size_t index) {
    const Candidate& candidate = candidates[index];
    return std::tuple(candidate.finding.level, candidate.finding.witness.has_value(),
                      candidate.evidence);
  };
  std::ranges::sort(order, [&](size_t a, size_t b) {
    if (const auto strength = strengthOf(a) <=> strengthOf(b); strength != 0) return strength > 0;
    return std::tie(candidates[a].finding.site, a) < std::tie(candidates[b].finding.site, b);
  });
  std::vector<size_t> leaders(order.size());
  const auto leaderOf = [&](size_t rank) {
    while (leaders[rank] != rank) rank = leaders[rank];
    return rank;
  };
  std::map<std::string, size_t> firstWithCause;
  for (size_t rank = 0; rank < order.size(); ++rank) {
    leaders[rank] = rank;
    const Candidate& candidate = candidates[order[rank]];
    for (const std::string& cause : candidate.causes) {
      const size_t other = leaderOf(firstWithCause.try_emplace(cause, rank).first->second);
      const size_t own = leaderOf(rank);
      // Low findings never link two others, so what is shown does not depend on the level asked.
      if (isLow(candidate) && !isLow(candidates[order[std::max(own, other)]])) continue;
      leaders[std::max(own, other)] = std::min(own, other);
    }
  }

  for (size_t rank = 0; rank < order.size(); ++rank) {
    Candidate& leader = candidates[order[leaderOf(rank)]];
    const Candidate& member = candidates[order[rank]];
    if (&leader != &member && isLow(leader) == isLow(member)) {
      absorb(leader.finding, member.finding);
      llvm::append_range(leader.chains, member.chains);
      absorbConditions(leader, member);
    }
  }
  std::vector<Candidate> merged;
  for (size_t rank = 0; rank < order.size(); ++rank) {
    if (leaderOf(rank) != rank) continue;
    merged.push_back(std::move(candidates[order[rank]]));
    merged.back().finding.fingerprint = fingerprintOf(merged.back().finding);
  }
  return merged;
}

}  // namespace widthlint
