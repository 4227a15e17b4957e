#include "driver/editor/Positions.h"

#include "driver/editor/Channel.h"
#include "driver/report/OptionalText.h"
#include "driver/report/Paths.h"
#include "llvm/ADT/StringExtras.h"

namespace widthlint {
namespace {

namespace json = llvm::json;

/// How many units a byte adds: a character's are all counted at its first byte.
size_t unitsOf(unsigned char byte, Encoding encoding) {
  if (encoding == Encoding::Utf8) return 1;
  if ((byte & 0xC0) == 0x80) return 0;
  return encoding == Encoding::Utf16 && byte >= 0xF0 ? 2 : 1;
}

json::Value positionOf(llvm::StringRef text, size_t offset, Encoding encoding) {
  const llvm::StringRef before = text.take_front(offset);
  size_t character = 0;
  for (const char byte : before.substr(before.rfind('\n') + 1))
    character += unitsOf(byte, encoding);
  return json::Object{{"line", before.count('\n')}, {"character", character}};
}

size_t offsetOf(llvm::StringRef text, const json::Object& range, llvm::StringRef end,
                Encoding encoding) {
  const size_t line = memberAt(range, {end, "line"}).getAsUINT64().value_or(0);
  const size_t character = memberAt(range, {end, "character"}).getAsUINT64().value_or(0);
  const size_t last = widthlint::offsetOf(text, line, text.size());
  size_t offset = widthlint::offsetOf(text, line, 0);
  for (size_t units = 0; offset < last; ++offset) {
    units += unitsOf(text[offset], encoding);
    if (units > character) break;
  }
  return offset;
}

/// An edit as whole lines: those from `first` up to `end` were replaced.
struct EditedLines {
  int64_t first = 0;
  int64_t end = 0;
  int64_t growth = 0;

  /// False if the edit touches the range.
  bool move(json::Object* range) const {
    json::Object* start = range ? range->getObject("start") : nullptr;
    json::Object* stop = range ? range->getObject("end") : nullptr;
    if (!start || !stop) return false;
    const int64_t from = start->getInteger("line").value_or(0);
    const int64_t to = stop->getInteger("line").value_or(0);
    if (to < first) return true;
    (*start)["line"] = from + growth;
    (*stop)["line"] = to + growth;
    return from >= end;
  }
};

EditedLines editedLines(llvm::StringRef before, llvm::StringRef after) {
  const auto old = llvm::to_vector(llvm::split(before, '\n'));
  const auto now = llvm::to_vector(llvm::split(after, '\n'));
  const int64_t first = std::ranges::mismatch(old, now).in1 - old.begin();
  const int64_t kept =
      std::mismatch(old.rbegin(), old.rend() - first, now.rbegin(), now.rend() - first).first -
      old.rbegin();
  return {first, std::ssize(old) - kept, std::ssize(now) - std::ssize(old)};
}

bool moveDiagnostic(json::Object& diagnostic, const std::string& path, const EditedLines& edit) {
  bool untouched = edit.move(diagnostic.getObject("range"));
  if (json::Array* related = diagnostic.getArray("relatedInformation")) {
    for (json::Value& step : *related) {
      json::Object* location = step.getAsObject()->getObject("location");
      if (pathOfUri(stringAt(*location, {"uri"})) == path)
        untouched &= edit.move(location->getObject("range"));
    }
  }
  return untouched;
}

}  // namespace

Encoding encodingNamed(llvm::StringRef name) {
  if (name == "utf-8") return Encoding::Utf8;
  return name == "utf-32" ? Encoding::Utf32 : Encoding::Utf16;
}

size_t offsetOf(llvm::StringRef text, size_t line, size_t byte) {
  size_t start = 0;
  for (; line > 0; --line) {
    start = text.find('\n', start);
    if (start++ == llvm::StringRef::npos) return text.size();
  }
  return start + std::min(byte, text.substr(start).split('\n').first.size());
}

json::Value rangeOf(llvm::StringRef text, size_t begin, size_t end, Encoding encoding) {
  return json::Object{{"start", positionOf(text, begin, encoding)},
                      {"end", positionOf(text, std::max(begin, end), encoding)}};
}

void applyChange(std::string& text, const json::Object& change, Encoding encoding) {
  const json::Object* range = change.getObject("range");
  const size_t begin = range ? offsetOf(text, *range, "start", encoding) : 0;
  const size_t end = range ? offsetOf(text, *range, "end", encoding) : text.size();
  text.replace(begin, std::max(begin, end) - begin, stringAt(change, {"text"}));
}

void followEdit(json::Array& diagnostics, const std::string& path, llvm::StringRef before,
                llvm::StringRef after) {
  if (diagnostics.empty() || before == after) return;
  const EditedLines edit = editedLines(before, after);
  for (json::Value& diagnostic : std::exchange(diagnostics, {})) {
    if (moveDiagnostic(*diagnostic.getAsObject(), path, edit))
      diagnostics.push_back(std::move(diagnostic));
  }
}

LineRange changedLines(llvm::StringRef before, llvm::StringRef after) {
  const EditedLines edit = editedLines(before, after);
  const auto [first, last] = std::minmax({edit.first + 1, edit.end + edit.growth});
  return {static_cast<unsigned>(first), static_cast<unsigned>(last)};
}

std::optional<std::string> pathOfUri(llvm::StringRef uri) {
  if (!uri.consume_front("file:")) return std::nullopt;
  if (uri.consume_front("//")) uri = uri.substr(uri.find('/'));
  std::string path;
  while (!uri.empty()) {
    const bool escaped =
        uri.size() >= 3 && uri[0] == '%' && llvm::isHexDigit(uri[1]) && llvm::isHexDigit(uri[2]);
    path += escaped ? static_cast<char>(llvm::hexFromNibbles(uri[1], uri[2])) : uri[0];
    uri = uri.drop_front(escaped ? 3 : 1);
  }
  return unlessEmpty(path);
}

std::string uriOfPath(llvm::StringRef path) { return "file://" + percentEncoded(path); }

}  // namespace widthlint
