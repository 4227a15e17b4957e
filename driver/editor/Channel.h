#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "llvm/Support/JSON.h"

namespace widthlint {

/// Messages of the Language Server Protocol over a pair of file descriptors, which it does not own.
/// One thread may receive while others send.
class Channel {
 public:
  Channel(int input, int output) : input_(input), output_(output) {}

  /// The next message's body, or nothing once the other side has gone or is not speaking LSP.
  std::optional<std::string> receive();

  /// If the other side has gone, the next `receive` tells.
  void send(llvm::StringRef body) const;
  void sendJson(const llvm::json::Value& message) const;

 private:
  bool fill();

  int input_;
  int output_;
  std::string buffer_;
  mutable std::mutex sending_;
};

/// An empty object for anything that is no JSON object.
llvm::json::Object parseMessage(llvm::StringRef body);

/// The member at the end of a path of keys, or null if a step is missing.
const llvm::json::Value& memberAt(const llvm::json::Object& object,
                                  std::initializer_list<llvm::StringRef> path);

/// The same for a string, with "" for anything else.
std::string stringAt(const llvm::json::Object& object, std::initializer_list<llvm::StringRef> path);

}  // namespace widthlint
