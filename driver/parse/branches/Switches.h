#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace widthlint {

/// What a build makes of one macro.
struct Switch {
  enum class Kind : uint8_t {
    Defined,  ///< As nothing in particular.
    Number,
    Call,  ///< It takes arguments, and gives `value` for any.
    Undefined,
  };

  Kind kind = Kind::Defined;
  int64_t value = 0;
  /// The value was picked to meet a condition, and nothing defines the macro otherwise. Code that
  /// uses it must not rely on that value.
  bool isInvented = false;

  friend auto operator<=>(const Switch&, const Switch&) = default;
};

/// How a build differs from the one that the flags select.
using Switches = std::map<std::string, Switch, std::less<>>;

}  // namespace widthlint
