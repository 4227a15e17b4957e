#include "checks/config/Suppressions.h"

#include "checks/config/CheckNames.h"
#include "checks/config/Lines.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

// Split so that clang-tidy does not take this file's strings for its own comments.
constexpr llvm::StringLiteral kMarker =
    "NO"
    "LINT";

class Scanner {
 public:
  void scanLine(llvm::StringRef text, unsigned line) {
    for (size_t at = text.find(kMarker); at != llvm::StringRef::npos;
         at = text.find(kMarker, at + 1))
      scanComment(text.drop_front(at), line, static_cast<unsigned>(at + 1));
  }

  std::vector<Suppression> finish() {
    std::erase_if(found_, [](const Suppression& comment) {
      return comment.checks.empty() && !comment.namesWidthlint;
    });
    return std::move(found_);
  }

 private:
  void scanComment(llvm::StringRef text, unsigned line, unsigned column) {
    const llvm::StringRef word = text.take_while(llvm::isAlpha);
    const llvm::StringRef kind = word.drop_front(kMarker.size());
    if (!kind.empty() && kind != "NEXTLINE" && kind != "BEGIN" && kind != "END") return;

    const llvm::StringRef rest = text.drop_front(word.size());
    const bool hasList = rest.starts_with("(") && rest.contains(')');
    const llvm::StringRef list = hasList ? rest.slice(1, rest.find(')')) : "*";
    Suppression comment{line, column, hasList ? (word + "(" + list + ")").str() : word.str()};
    comment.firstLine = comment.lastLine = kind == "NEXTLINE" ? line + 1 : line;
    comment.isUnmatched = kind == "BEGIN" || kind == "END";
    const std::string key = readList(list, comment);

    if (kind == "END" && closeBlock(key, line)) return;
    if (kind == "BEGIN") open_.emplace_back(key, found_.size());
    found_.push_back(std::move(comment));
  }

  /// Returns the list without its spaces, which both ends of a block must share.
  static std::string readList(llvm::StringRef list, Suppression& comment) {
    std::string key;
    for (const llvm::StringRef entry : llvm::split(list, ',')) {
      const llvm::StringRef pattern = entry.trim();
      llvm::append_range(comment.checks, checksMatching(pattern));
      comment.namesWidthlint |= pattern.starts_with("width");
      key.append(pattern).append(",");
    }
    return key;
  }

  bool closeBlock(const std::string& key, unsigned line) {
    const auto block =
        llvm::find_if(llvm::reverse(open_), [&](const auto& open) { return open.first == key; });
    if (block == open_.rend()) return false;
    found_[block->second].lastLine = line;
    found_[block->second].isUnmatched = false;
    open_.erase(std::next(block).base());
    return true;
  }

  std::vector<Suppression> found_;
  std::vector<std::pair<std::string, size_t>> open_;
};

}  // namespace

bool Suppression::covers(std::string_view check, unsigned findingLine) const {
  return !isUnmatched && firstLine <= findingLine && findingLine <= lastLine &&
         llvm::is_contained(checks, check);
}

std::vector<Site> suppressibleSites(const Finding& finding) {
  std::vector<Site> sites{finding.site};
  const auto own = std::ranges::find(finding.trace, finding.site, &TraceStep::site);
  if (own == finding.trace.end()) return sites;
  // A step that a macro spells has its definition's text. The step of an alias has another.
  for (const TraceStep& step : finding.trace)
    if (step.narrow && step.site != finding.site && step.text == own->text && !step.text.empty() &&
        (&step + 1 == &*own || startOf(finding.site) == startOf(finding.entry)))
      sites.push_back(step.site);
  return sites;
}

std::vector<Suppression> findSuppressions(std::string_view source) {
  if (!llvm::StringRef(source).contains(kMarker)) return {};
  Scanner scanner;
  unsigned line = 0;
  for (const std::string_view text : splitLines(source)) scanner.scanLine(text, ++line);
  return scanner.finish();
}

}  // namespace widthlint
