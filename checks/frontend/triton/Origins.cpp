#include "checks/frontend/triton/Origins.h"

namespace widthlint::triton {
namespace {

/// Drops comments and line breaks. A '#' is taken for a comment only in text that spans lines.
std::string onOneLine(std::string_view text) {
  if (text.find('\n') == std::string_view::npos) return std::string(text);
  std::string line;
  bool inComment = false;
  for (const char letter : text) {
    inComment = letter == '#' || (inComment && letter != '\n');
    if (inComment) continue;
    if (!std::isspace(static_cast<unsigned char>(letter))) {
      if ((letter == ')' || letter == ']') && line.ends_with(' ')) line.pop_back();
      line += letter;
    } else if (!line.ends_with(' ') && !line.ends_with('(') && !line.ends_with('[')) {
      line += ' ';
    }
  }
  return line;
}

}  // namespace

OriginId Origins::intern(const Module& module, const Node& node, const Node* function) {
  const auto [entry, isNew] = ids_.try_emplace(&node, places_.size());
  if (isNew) places_.push_back({&module, &node, function});
  return entry->second;
}

void Origins::setRole(OriginId origin, Role role, const Node* type) {
  places_[origin].role = role;
  places_[origin].type = type;
}

Origin Origins::describe(OriginId origin) const {
  const Place& place = places_[origin];
  if (!place.node) return {};
  const Node& node = *place.node;
  Origin described{.site = {place.module->path(), node.begin.line, node.begin.column + 1,
                            node.end.line, node.end.column + 1},
                   .function = place.function ? place.function->text : ""};
  if (node.is(Syntax::Function)) {
    described.text = "def " + node.text;
    described.site.endLine = node.begin.line;
    described.site.endColumn = described.site.column + described.text.size();
  } else {
    described.text = onOneLine(place.module->textOf(node));
  }
  return described;
}

}  // namespace widthlint::triton
