#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "framefeed/decode/internal/bitstream/packet_inspector.h"
#include "framefeed/decode/internal/index/video_index.h"
#include "framefeed/io/byte_source.h"

namespace framefeed::internal {

enum class Outline { kUpToPicture, kWhole };

// Inspects a packet of an in-place index by its headers and the first bytes of its slices, and
// reads no more than those. Nothing if the packet is damaged or cut short. Requires a codec that
// KeepsHeaders. Where start codes part the units, it always stops at the picture.
absl::StatusOr<std::optional<PacketFacts>> InspectOutline(const ByteSource& source,
                                                          const VideoIndex::Packet& row,
                                                          Outline extent,
                                                          PacketInspector& inspector);

}  // namespace framefeed::internal
