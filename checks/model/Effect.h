#pragma once

#include <cstdint>

namespace widthlint {

/// What the caller meets at the first failing size.
enum class Effect : uint8_t {
  SilentCorruption,
  Crash,  ///< An access outside its buffer. If other data lies there, that is corrupted instead.
  Hang,
  RejectedLaunch,
  WrongSize,  ///< Code out of sight gets it, so what follows is not known.
};

}  // namespace widthlint
