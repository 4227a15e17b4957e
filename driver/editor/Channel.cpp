#include "driver/editor/Channel.h"

#include <unistd.h>

#include <array>

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"

namespace widthlint {

namespace json = llvm::json;

bool Channel::fill() {
  std::array<char, 1 << 16> block;
  const ssize_t count = llvm::sys::RetryAfterSignal(-1, ::read, input_, block.data(), block.size());
  if (count > 0) buffer_.append(block.data(), count);
  return count > 0;
}

std::optional<std::string> Channel::receive() {
  std::optional<size_t> length;
  for (bool inHeader = true; inHeader;) {
    while (buffer_.find('\n') == std::string::npos) {
      if (!fill()) return std::nullopt;
    }
    const size_t end = buffer_.find('\n') + 1;
    llvm::StringRef line = llvm::StringRef(buffer_).take_front(end).trim();
    inHeader = !line.empty() || !length;
    if (line.consume_front_insensitive("Content-Length:") &&
        line.trim().getAsInteger(10, length.emplace()))
      return std::nullopt;
    buffer_.erase(0, end);
  }
  while (buffer_.size() < *length) {
    if (!fill()) return std::nullopt;
  }
  std::string body = buffer_.substr(0, *length);
  buffer_.erase(0, *length);
  return body;
}

void Channel::send(llvm::StringRef body) const {
  const std::string message =
      ("Content-Length: " + llvm::Twine(body.size()) + "\r\n\r\n" + body).str();
  const std::scoped_lock lock(sending_);
  for (llvm::StringRef rest = message; !rest.empty();) {
    const ssize_t count =
        llvm::sys::RetryAfterSignal(-1, ::write, output_, rest.data(), rest.size());
    if (count < 0) return;
    rest = rest.drop_front(count);
  }
}

void Channel::sendJson(const json::Value& message) const {
  std::string body;
  llvm::raw_string_ostream(body) << message;
  send(body);
}

json::Object parseMessage(llvm::StringRef body) {
  std::optional<json::Value> value = llvm::expectedToOptional(json::parse(body));
  json::Object* object = value ? value->getAsObject() : nullptr;
  return object ? std::move(*object) : json::Object();
}

const json::Value& memberAt(const json::Object& object,
                            std::initializer_list<llvm::StringRef> path) {
  static const json::Value kNull = nullptr;
  const json::Object* owner = &object;
  const json::Value* member = nullptr;
  for (const llvm::StringRef key : path) {
    member = owner ? owner->get(key) : nullptr;
    owner = member ? member->getAsObject() : nullptr;
  }
  return member ? *member : kNull;
}

std::string stringAt(const json::Object& object, std::initializer_list<llvm::StringRef> path) {
  return memberAt(object, path).getAsString().value_or("").str();
}

}  // namespace widthlint
