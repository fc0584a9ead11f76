#include "framefeed/decode/internal/cache/packed_frame.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/decode/internal/frames/frame_renderer.h"
#include "framefeed/io/caches/byte_fields.h"
#include "framefeed/kernels/row_packing.h"
#include "framefeed/render/scratch.h"

namespace framefeed::internal {
namespace {

using kernels::RowsShape;
using kernels::SampleType;

constexpr int kBandRows = 32;

// Visits the fields of a format in their stored order, to write or to parse them.
template <typename Fields>
void VisitFormat(Fields& fields, DecodedFrame& frame) {
  auto& [size, type, channels, packed, chroma_x, chroma_y, color, orientation, reduction] =
      frame.format;
  fields(size.height, size.width, type, channels, packed, frame.bits);
  fields(chroma_x.shift, chroma_x.origin, chroma_y.shift, chroma_y.origin);
  for (int c = 0; c < 3; ++c)
    fields(color.gain[c][0], color.gain[c][1], color.gain[c][2], color.offset[c]);
  fields(orientation.transpose, orientation.mirror_x, orientation.mirror_y);
  const auto has = [&](auto& optional) {
    bool is_set = optional.has_value();
    fields(is_set);
    if (is_set && !optional) optional.emplace();
    return is_set;
  };
  if (has(reduction)) {
    fields(reduction->full.height, reduction->full.width, reduction->scale_x, reduction->scale_y,
           reduction->is_blurred);
  }
  if (has(frame.hdr)) fields(frame.hdr->transfer, frame.hdr->bt2020);
}

bool IsSound(const kernels::ImageFormat& format) {
  const auto is_size = [](Size size) { return CheckFrameSize(size.height, size.width).ok(); };
  const auto is_axis = [&](kernels::ChromaAxis axis) {
    return format.packed ? axis == kernels::ChromaAxis{}
                         : axis.shift >= 0 && axis.shift <= 4 && std::abs(axis.origin) <= 16;
  };
  const auto scales = [](int full, double scale, int stored) {
    return scale > 0 && scale <= 1 && std::abs(full * scale - stored) < 1 &&
           full * scale <= stored + 1e-6;
  };
  const std::optional<kernels::Reduction>& reduction = format.reduction;
  return is_size(format.size) && is_size(format.full_size()) &&
         (format.type == SampleType::kUint8 || format.type == SampleType::kUint16) &&
         (format.channels == 3 || (format.channels == 1 && !format.packed)) &&
         is_axis(format.chroma_x) && is_axis(format.chroma_y) &&
         (!reduction || (scales(reduction->full.height, reduction->scale_y, format.size.height) &&
                         scales(reduction->full.width, reduction->scale_x, format.size.width)));
}

RowsShape BandOf(const DecodedFrame& frame, int plane, int top) {
  const Size size = frame.SizeOf(plane);
  return {std::min(kBandRows, size.height - top), size.width, frame.pixel_bytes()};
}

int64_t StrideOf(const DecodedFrame& frame, int plane) {
  return int64_t{BandOf(frame, plane, 0).padded_width()} * frame.pixel_bytes();
}

// Sizes that vary from frame to frame are rounded up, so that the pool has their memory ready.
absl::StatusOr<Tensor> ScratchForAbout(int64_t bytes) {
  return ScratchBytes(static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(bytes))));
}

}  // namespace

absl::StatusOr<std::string_view> FramePacker::Pack(const DecodedFrame& frame) {
  FieldWriter format;
  DecodedFrame described = frame;
  VisitFormat(format, described);
  int64_t most = std::ssize(format.bytes);
  for (int p = 0; p < frame.plane_count(); ++p) {
    for (int top = 0; top < frame.SizeOf(p).height; top += kBandRows)
      most += int64_t{sizeof(uint32_t)} + BandOf(frame, p, top).most_packed_bytes();
  }
  if (memory_.empty() || used_ + most > memory_.back().bytes()) {
    FF_ASSIGN_OR_RETURN(Tensor more, ScratchForAbout(most * frames_));
    memory_.push_back(std::move(more));
    used_ = 0;
  }
  std::byte* const first = memory_.back().data() + used_;
  std::byte* next = std::ranges::copy(BytesOfText(format.bytes), first).out;
  for (int p = 0; p < frame.plane_count(); ++p) {
    const kernels::Plane& plane = frame.planes[p];
    for (int top = 0; top < frame.SizeOf(p).height; top += kBandRows) {
      // Each band follows its length, as a text among fields does.
      const auto length = static_cast<uint32_t>(
          kernels::PackRows(BandOf(frame, p, top), {plane.Row<std::byte>(top), plane.stride},
                            next + sizeof(uint32_t)));
      std::memcpy(next, &length, sizeof(length));
      next += sizeof(length) + length;
    }
  }
  next = std::fill_n(next, RowsShape::kSpareBytes, std::byte{0});
  used_ += next - first;
  return std::string_view(reinterpret_cast<const char*>(first), next - first);
}

absl::StatusOr<std::optional<DecodedFrame>> UnpackFrame(std::string_view bytes,
                                                        const FrameUse& use) {
  if (bytes.size() < RowsShape::kSpareBytes) return std::nullopt;
  FieldParser fields(bytes.substr(0, bytes.size() - RowsShape::kSpareBytes));
  DecodedFrame frame;
  VisitFormat(fields, frame);
  const kernels::ImageFormat& format = frame.format;
  if (!fields.ok() || !(use.bands ? format == *use.bands : IsSound(format))) return std::nullopt;
  if (use.upright && use.upright != format.orientation.Apply(format.full_size()))
    return std::nullopt;
  int64_t total = 0;
  for (int p = 0; p < frame.plane_count(); ++p)
    total += StrideOf(frame, p) * frame.SizeOf(p).height;
  // Even a flat picture has a byte for every 32 samples.
  if (total / 32 > std::ssize(bytes)) return std::nullopt;
  FF_ASSIGN_OR_RETURN(frame.memory, ScratchBytes(total));

  const Rect read = use.targets.empty() ? Whole(format.size) : PixelsReadBy(format, use.targets);
  std::byte* rows = frame.memory.data();
  for (int p = 0; p < frame.plane_count(); ++p) {
    const int64_t stride = StrideOf(frame, p);
    frame.planes[p] = {rows, stride};
    // Chroma is interpolated from the rows on either side.
    const int shift = p == 0 ? 0 : format.chroma_y.shift;
    const int first = (read.top >> shift) - (shift > 0 ? 1 : 0);
    const int last = ((read.top + read.height - 1) >> shift) + (shift > 0 ? 1 : 0);
    for (int top = 0; top < frame.SizeOf(p).height; top += kBandRows) {
      const RowsShape shape = BandOf(frame, p, top);
      std::string_view band;
      fields(band);
      const bool is_read = top <= last && top + kBandRows > first;
      if (is_read && !kernels::UnpackRows(shape, BytesOfText(band), rows, stride))
        return std::nullopt;
      rows += stride * shape.height;
    }
  }
  if (!fields.ok() || !fields.rest().empty()) return std::nullopt;
  return frame;
}

absl::StatusOr<std::optional<DecodedFrame>> ReadFrame(const DiskCache::Entry& entry, int part,
                                                      const FrameUse& use) {
  const auto size = static_cast<size_t>(entry.SizeOf(part));
  FF_ASSIGN_OR_RETURN(const Tensor bytes, ScratchForAbout(entry.SizeOf(part)));
  if (!entry.Read(part, {bytes.data(), size})) return std::nullopt;
  return UnpackFrame({reinterpret_cast<const char*>(bytes.data()), size}, use);
}

}  // namespace framefeed::internal
