#include "driver/probe/Layouts.h"

#include "driver/probe/chain/Evidence.h"
#include "driver/report/JsonText.h"
#include "driver/report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace widthlint::probing {
namespace {

namespace json = llvm::json;

/// One displaced field displaces all that follow, so more would only repeat it.
constexpr size_t kMostShown = 8;

std::string nameOf(const Leaf& leaf) {
  return leaf.name.empty() ? "the value" : toJsonText(leaf.name);
}

ControlLog readBack(const Layout& producer, std::span<const uint8_t> image,
                    const std::map<std::string, Int>& values) {
  const Control control{"the producer's own layout"};
  ControlLog log;
  for (const Leaf& leaf : producer.leaves) {
    const auto stored = values.find(leaf.name);
    if (stored == values.end() || readLeaf(image, leaf) == stored->second) continue;
    log.disagreed(control, nameOf(leaf) + " does not hold " + toString(stored->second));
    return log;
  }
  log.agreed(control, values.size());
  return log;
}

}  // namespace

json::Object probeLayouts(const LayoutPair& pair, const std::map<std::string, Int>& values) {
  const std::vector<uint8_t> image = writeImage(pair, values);
  json::Array fields;
  std::vector<std::string> changed;
  for (const auto [sent, read] : llvm::zip(pair.producer.leaves, pair.consumer.leaves)) {
    const auto stored = values.find(sent.name);
    if (stored == values.end()) continue;
    const Int arrived = readLeaf(image, read);
    fields.push_back(json::Object{{"name", toJsonText(sent.name)},
                                  {"sent", toString(stored->second)},
                                  {"arrived", toString(arrived)}});
    if (arrived != stored->second)
      changed.push_back(llvm::formatv("{0} = {1} arrives as {2}", nameOf(sent),
                                      toString(stored->second), toString(arrived)));
  }
  if (fields.empty()) return skippedFor("the witness fills no field that both sides have");
  json::Object evidence = changed.empty()
                              ? refutedBy(counted(fields.size(), "value") + " arrived unchanged")
                              : confirmedBy(changed.front());
  for (size_t i = 1; i < std::min(changed.size(), kMostShown); ++i) addNote(evidence, changed[i]);
  if (changed.size() > kMostShown)
    addNote(evidence, "and " + counted(changed.size() - kMostShown, "more field"));
  evidence["fields"] = std::move(fields);
  readBack(pair.producer, image, values).addTo(evidence);
  evidence.erase("repeats");
  evidence["evidence"] = "layouts";
  evidence["device"] = "cpu";
  evidence["provenance"] = json::Object{{"device_name", "cpu"}, {"bytes_mapped", image.size()}};
  return evidence;
}

}  // namespace widthlint::probing
