#include "framefeed/decode/internal/index/packet_outline.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "framefeed/core/status.h"
#include "framefeed/decode/internal/bitstream/bit_reader.h"

namespace framefeed::internal {
namespace {

using MaybeFacts = absl::StatusOr<std::optional<PacketFacts>>;

// Enough for a unit's length and the start of a slice's header.
constexpr int64_t kStartBytes = 16;

// False if the file ends first.
absl::StatusOr<bool> Append(const ByteSource& source, int64_t position, int64_t count,
                            std::vector<uint8_t>& bytes) {
  if (count > source.size() - position) return false;
  bytes.resize(bytes.size() + count);
  FF_ASSIGN_OR_RETURN(
      const int64_t read,
      source.ReadAt(position, std::as_writable_bytes(std::span(bytes).last(count))));
  return read == count;
}

MaybeFacts InspectByStartCodes(const ByteSource& source, const VideoIndex::Packet& row,
                               PacketInspector& inspector) {
  std::vector<uint8_t> start;
  for (int64_t size = kStartBytes; std::ssize(start) < row.size; size *= 8) {
    const int64_t more = std::min<int64_t>(size, row.size) - std::ssize(start);
    FF_ASSIGN_OR_RETURN(const bool present,
                        Append(source, row.position + std::ssize(start), more, start));
    if (!present) break;
    const PacketFacts facts = inspector.InspectStart(start);
    if (facts.shown_pictures > 0) return facts;
  }
  return std::nullopt;
}

// Makes a packet of the same units, each cut to the bytes that count, and inspects that.
MaybeFacts InspectByLengths(const ByteSource& source, const VideoIndex::Packet& row, Outline extent,
                            PacketInspector& inspector) {
  using UnitKind = PacketInspector::UnitKind;
  const int64_t prefix = inspector.length_size();
  const int64_t end = row.position + row.size;
  std::vector<uint8_t> outline;
  for (int64_t position = row.position; end - position > prefix;) {
    const int64_t first = std::ssize(outline);
    const int64_t start_bytes = std::min(kStartBytes, end - position);
    FF_ASSIGN_OR_RETURN(const bool present, Append(source, position, start_bytes, outline));
    if (!present) return std::nullopt;
    const int64_t length = BitReader(std::span(outline).subspan(first)).Bits(8 * prefix);
    if (length == 0 || length > end - position - prefix) return std::nullopt;
    const UnitKind kind = inspector.KindOf(std::span(outline).subspan(first + prefix));
    const int64_t kept =
        kind == UnitKind::kHeader ? length : std::min(length, start_bytes - prefix);
    if (const int64_t rest = prefix + kept - start_bytes; rest > 0) {
      FF_ASSIGN_OR_RETURN(const bool whole, Append(source, position + start_bytes, rest, outline));
      if (!whole) return std::nullopt;
    }
    outline.resize(first + prefix + kept);
    for (int64_t byte = 0; byte < prefix; ++byte)
      outline[first + byte] = static_cast<uint8_t>(kept >> (8 * (prefix - 1 - byte)));
    if (kind == UnitKind::kSlice && extent == Outline::kUpToPicture) break;
    position += prefix + length;
  }
  return inspector.InspectStart(outline);
}

}  // namespace

MaybeFacts InspectOutline(const ByteSource& source, const VideoIndex::Packet& row, Outline extent,
                          PacketInspector& inspector) {
  return inspector.length_size() == 0 ? InspectByStartCodes(source, row, inspector)
                                      : InspectByLengths(source, row, extent, inspector);
}

}  // namespace framefeed::internal
