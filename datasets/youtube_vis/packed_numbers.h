#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The numbers of a mask in little more than a byte each. Run lengths and coordinates both resemble
// the number two places before them, so only that difference is kept, in groups of seven bits.
namespace framefeed::internal {

void AppendPacked(std::span<const int32_t> numbers, std::string& bytes);

// Requires exactly the bytes that one call of AppendPacked has added.
std::vector<int32_t> Unpacked(std::string_view bytes);

}  // namespace framefeed::internal
