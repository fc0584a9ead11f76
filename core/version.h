#pragma once

namespace framefeed {

inline constexpr char kVersion[] = "0.1.0";

}  // namespace framefeed
