#include <algorithm>
#include <cstring>

#include "checks/summary/Summary.h"

namespace widthlint {
namespace {

/// Appends values to bytes, or takes them from bytes, so that each layout is written once.
class Archive {
 public:
  Archive() = default;
  explicit Archive(std::string_view bytes) : input_(bytes) {}

  template <typename... Items>
  void operator()(Items&... items) {
    (transfer(items), ...);
  }

  std::string take() { return std::move(output_); }

 private:
  void transferBytes(void* bytes, size_t count) {
    if (!input_) {
      output_.append(static_cast<const char*>(bytes), count);
      return;
    }
    count = std::min(count, input_->size());
    std::memcpy(bytes, input_->data(), count);
    input_->remove_prefix(count);
  }

  template <typename Sequence>
  void transferSize(Sequence& items) {
    auto size = static_cast<uint32_t>(items.size());
    transfer(size);
    if (input_) items.resize(std::min<size_t>(size, input_->size()));
  }

  template <typename Scalar>
    requires std::is_scalar_v<Scalar> || std::is_same_v<Scalar, Int>
  void transfer(Scalar& value) {
    transferBytes(&value, sizeof value);
  }
  void transfer(std::string& text) {
    transferSize(text);
    transferBytes(text.data(), text.size());
  }
  template <typename Item>
  void transfer(std::vector<Item>& items) {
    transferSize(items);
    for (Item& item : items) transfer(item);
  }
  void transfer(std::pair<Int, ValueId>& axis) { (*this)(axis.first, axis.second); }
  void transfer(Site& site) {
    (*this)(site.file, site.line, site.column, site.endLine, site.endColumn);
  }
  void transfer(Origin& origin) {
    (*this)(origin.site, origin.text, origin.function, origin.thirdParty, origin.definition,
            origin.definitionText);
  }
  void transfer(Value& value) {
    (*this)(value.op, value.type.bits, value.type.isSigned, value.operands[0], value.operands[1],
            value.operands[2], value.origin, value.kind, value.isBoundsTest, value.isWidthGuessed,
            value.low, value.high, value.name);
  }
  void transfer(Guard& guard) { (*this)(guard.condition, guard.origin, guard.negated); }
  void transfer(Summary::Place& place) { (*this)(place.argument, place.path); }
  void transfer(Summary::Binding& binding) {
    (*this)(binding.place, binding.value, binding.origin);
  }
  void transfer(Summary::Tensor& tensor) {
    (*this)(tensor.name, tensor.places, tensor.axes, tensor.count, tensor.lastOffset);
  }
  void transfer(Summary& summary) {
    (*this)(summary.values, summary.origins, summary.guards, summary.bindings, summary.tensors);
  }
  void transfer(OutgoingCall& call) { (*this)(call.callee, call.summary, call.fields); }
  void transfer(Callee& callee) { (*this)(callee.name, callee.site); }
  void transfer(NamedEntry& entry) { (*this)(entry.name, entry.site, entry.isPrivate); }
  void transfer(Linkage& linkage) { (*this)(linkage.calls, linkage.callees, linkage.namedEntries); }

  std::optional<std::string_view> input_;
  std::string output_;
};

template <typename Item>
std::string write(Item& item) {
  Archive archive;
  archive(item);
  return archive.take();
}

template <typename Item>
Item read(std::string_view bytes) {
  Item item;
  Archive archive(bytes);
  if (!bytes.empty()) archive(item);
  return item;
}

}  // namespace

std::string encode(Summary summary) { return write(summary); }
Summary decodeSummary(std::string_view bytes) { return read<Summary>(bytes); }
std::string encodeFound(Linkage linkage) {
  std::ranges::sort(linkage.calls);
  linkage.calls.erase(std::ranges::unique(linkage.calls).begin(), linkage.calls.end());
  return write(linkage);
}
Linkage decodeFound(std::string_view bytes) { return read<Linkage>(bytes); }

}  // namespace widthlint
