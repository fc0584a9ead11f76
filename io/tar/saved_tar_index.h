#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "framefeed/io/tar/tar_index.h"

namespace framefeed::internal {

std::string SerializeTarIndex(const TarIndex& index, std::string_view identity,
                              std::string_view source_version);

// Nothing if the bytes are damaged, of a later format, or describe something else.
std::optional<TarIndex> ParseTarIndex(std::string_view bytes, std::string_view identity,
                                      std::string_view source_version);

}  // namespace framefeed::internal
