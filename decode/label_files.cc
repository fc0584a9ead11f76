#include "framefeed/decode/label_files.h"

#include <algorithm>
#include <bitset>
#include <functional>
#include <optional>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/png_rows.h"
#include "framefeed/decode/internal/cache/cached_picture.h"
#include "framefeed/decode/internal/images/image_bytes.h"
#include "framefeed/decode/voc_palette.h"
#include "framefeed/io/location.h"
#include "framefeed/render/scratch.h"

namespace framefeed::internal {

namespace {

absl::Status CheckFitsAByte(const StoredLabels& stored) {
  const std::span<const uint8_t> high = stored.high_bytes.values<uint8_t>();
  const int64_t at = std::ranges::find_if(high, std::identity()) - high.begin();
  if (at == std::ssize(high)) return absl::OkStatus();
  const int64_t width = stored.labels.shape()[1];
  return DataLoss("the label ", high[at] * 256 + stored.labels.values<uint8_t>()[at], " at (",
                  at % width, ", ", at / width, ") is above 255");
}

// Most masks need no high bytes, so the first that is not 0 makes room for them.
absl::Status StoreHighByte(uint8_t byte, int64_t at, StoredLabels& stored) {
  if (stored.high_bytes.data() == nullptr) {
    FF_ASSIGN_OR_RETURN(stored.high_bytes, Tensor::Allocate(DType::kUint8, stored.labels.shape()));
    std::ranges::fill(stored.high_bytes.values<uint8_t>(), 0);
  }
  stored.high_bytes.data()[at] = std::byte{byte};
  return absl::OkStatus();
}

absl::Status StoreColor(const VocColor& color, int x, int y, uint8_t& label) {
  const std::optional<uint8_t> index = VocIndexOf(color);
  if (!index) {
    return DataLoss("the colour (", +color[0], ", ", +color[1], ", ", +color[2], ") at (", x, ", ",
                    y, ") is not in the VOC palette; save the mask with a palette, or as grey");
  }
  label = *index;
  return absl::OkStatus();
}

// Tools differ in whether the opaque or the clear part is the object.
absl::Status OnlyInAlpha() {
  return DataLoss(
      "it is drawn only in alpha; save it as grey or with a palette, with 0 for the background");
}

// Whether each item of `step` bytes equals the first.
bool IsFlat(std::span<const uint8_t> bytes, size_t step = 1) {
  return std::ranges::equal(bytes.subspan(step), bytes.first(bytes.size() - step));
}

absl::StatusOr<Tensor> RoomFor(const ImageHeader& header) {
  FF_RETURN_IF_ERROR(CheckFrameSize(header.height, header.width));
  return Tensor::Allocate(DType::kUint8, {header.height, header.width});
}

Size SizeOf(const ImageHeader& header) {
  return {static_cast<int>(header.height), static_cast<int>(header.width)};
}

absl::Status StoreRow(const PngRow& row, StoredLabels& stored, std::bitset<256>& alphas) {
  const int64_t start = row.y * stored.labels.shape()[1];
  uint8_t* const labels = stored.labels.values<uint8_t>().data() + start;
  if (row.channels == 1 && row.sample_bytes == 1 && row.step == 1) {
    std::copy_n(row.samples, row.count, labels);
    return absl::OkStatus();
  }
  const int64_t bytes = row.sample_bytes;
  for (int i = 0; i < row.count; ++i) {
    const uint8_t* const pixel = row.samples + bytes * i * row.channels;
    const int x = row.x + i * row.step;
    if (row.channels % 2 == 0) alphas[pixel[(row.channels - 1) * bytes]] = true;
    if (row.channels >= 3) {
      FF_RETURN_IF_ERROR(
          StoreColor({pixel[0], pixel[bytes], pixel[2 * bytes]}, x, row.y, labels[x]));
    } else {
      labels[x] = pixel[bytes - 1];
      if (bytes == 2 && pixel[0] != 0)
        FF_RETURN_IF_ERROR(StoreHighByte(pixel[0], start + x, stored));
    }
  }
  return absl::OkStatus();
}

LabelSamples SamplesOf(const PngHeader& header, std::string_view file) {
  const int bits = static_cast<uint8_t>(file[24]);
  const bool has_colors = (file[25] & 2) != 0;
  if (!header.indexed && has_colors) return LabelSamples::kColors;
  if (!header.indexed) return bits == 1 ? LabelSamples::kBits : LabelSamples::kGreys;
  for (size_t at = 0; at < header.palette.size(); at += 3) {
    if (!IsFlat(std::span(header.palette).subspan(at, 3))) return LabelSamples::kIndices;
  }
  return LabelSamples::kGreys;
}

absl::StatusOr<StoredLabels> LabelsOfPng(const ByteSource& source, std::span<char> file) {
  FF_ASSIGN_OR_RETURN(const PngHeader header, ReadPngHeader(source));
  FF_ASSIGN_OR_RETURN(const Tensor tensor, RoomFor(header.image));
  const std::span<uint8_t> labels = tensor.values<uint8_t>();
  StoredLabels stored = {tensor};
  absl::Status status;
  std::bitset<256> alphas;
  const auto store = [&](const PngRow& row) {
    if (status.ok()) status = StoreRow(row, stored, alphas);
  };
  FF_ASSIGN_OR_RETURN(const bool whole,
                      ReadPngRows(file, SizeOf(header.image), PngSamples::kStored, store));
  FF_RETURN_IF_ERROR(status);
  if (!whole) return DataLoss("the PNG is cut short");
  if (alphas.count() > 1 && IsFlat(labels)) return OnlyInAlpha();
  stored.samples = SamplesOf(header, {file.data(), file.size()});
  if (stored.samples == LabelSamples::kBits) {
    for (uint8_t& label : labels) label &= 1;
  }
  return stored;
}

absl::StatusOr<StoredLabels> LabelsOfOther(const ImageDecoder& decoder, const ByteSource& source,
                                           std::span<char> file) {
  FF_ASSIGN_OR_RETURN(const ImageHeader header, decoder.ReadHeader(source));
  FF_ASSIGN_OR_RETURN(const Tensor tensor, RoomFor(header));
  FF_ASSIGN_OR_RETURN(const Tensor scratch, ScratchBytes(3 * tensor.bytes()));
  const std::span<uint8_t> labels = tensor.values<uint8_t>();
  const std::span<uint8_t> rgb = scratch.values<uint8_t>();
  const Size size = SizeOf(header);
  FF_ASSIGN_OR_RETURN(const LabelSamples samples, decoder.DecodeLabels(file, size, rgb.data()));
  if (header.orientation != 1) return DataLoss("a mask with an orientation tag is not supported");
  StoredLabels stored = {tensor, samples};
  const uint8_t* pixel = rgb.data();
  uint8_t* label = labels.data();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x, pixel += 3, ++label) {
      if (samples == LabelSamples::kColors) {
        FF_RETURN_IF_ERROR(StoreColor({pixel[0], pixel[1], pixel[2]}, x, y, *label));
      } else {
        *label = pixel[0];
        if (pixel[1] != 0)
          FF_RETURN_IF_ERROR(StoreHighByte(pixel[1], label - labels.data(), stored));
      }
    }
  }
  if (samples == LabelSamples::kColors && IsFlat(labels)) {
    const ImageRequest over_white = {.size = size, .region = {0, 0, size.height, size.width}};
    FF_RETURN_IF_ERROR(decoder.Decode(file, over_white, rgb.data()));
    if (!IsFlat(rgb, 3)) return OnlyInAlpha();
  }
  return stored;
}

absl::StatusOr<StoredLabels> LabelsOf(const ByteSource& source) {
  FF_ASSIGN_OR_RETURN(const Tensor bytes, ReadImageBytes(source));
  const std::span<char> file = CharsOf(bytes);
  const std::string_view text(file.data(), file.size());
  const auto in_memory = MemorySource("", text, nullptr);
  const ImageDecoder* const decoder =
      text.starts_with(kPngSignature)
          ? nullptr
          : FindImageDecoder(text.substr(0, ImageDecoder::kSignatureBytes));
  return decoder ? LabelsOfOther(*decoder, *in_memory, file) : LabelsOfPng(*in_memory, file);
}

absl::StatusOr<Tensor> CopyOfPlane(const DecodedFrame& frame, int plane) {
  const auto [height, width] = frame.format.size;
  FF_ASSIGN_OR_RETURN(const Tensor copy, Tensor::Allocate(DType::kUint8, {height, width}));
  for (int y = 0; y < height; ++y)
    std::copy_n(frame.planes[plane].Row<std::byte>(y), width, copy.data() + int64_t{y} * width);
  return copy;
}

absl::StatusOr<StoredLabels> LabelsThrough(const DiskCache& cache, const ByteSource& source) {
  const std::optional<CacheKey> key =
      CacheKey::Of(source, VersionsOfImageDecoders() + PngVersion());
  if (!key) return LabelsOf(source);
  const auto decode = [&]() -> absl::StatusOr<NotedFrame> {
    FF_ASSIGN_OR_RETURN(const StoredLabels stored, LabelsOf(source));
    const Size size = {static_cast<int>(stored.labels.shape()[0]),
                       static_cast<int>(stored.labels.shape()[1])};
    const std::string note = {static_cast<char>(stored.samples)};
    const kernels::Plane low = {stored.labels.data(), size.width};
    if (stored.high_bytes.size() == 0) {
      return NotedFrame{
          note,
          {.format = {.size = size, .channels = 1}, .planes = {{low}}, .memory = stored.labels}};
    }
    // A cached frame has one plane or three, so the high bytes go in twice.
    FF_ASSIGN_OR_RETURN(const Tensor both,
                        Tensor::Allocate(DType::kUint8, {2, size.height, size.width}));
    std::copy_n(stored.labels.data(), stored.labels.bytes(), both.data());
    std::copy_n(stored.high_bytes.data(), stored.labels.bytes(), both.Row(1).data());
    const kernels::Plane high = {both.Row(1).data(), size.width};
    return NotedFrame{note,
                      {.format = {.size = size, .channels = 3},
                       .planes = {{{both.data(), size.width}, high, high}},
                       .memory = both}};
  };
  // A mask's size is not known before it is read, and beside its photo it takes little room.
  FF_ASSIGN_OR_RETURN(const std::optional<NotedFrame> found,
                      FindOrDecode(cache, key->With("labels"), {}, source.size(), decode));
  if (!found) return LabelsOf(source);
  StoredLabels stored = {.samples = static_cast<LabelSamples>(found->note[0])};
  FF_ASSIGN_OR_RETURN(stored.labels, CopyOfPlane(found->frame, 0));
  if (found->frame.format.channels > 1) {
    FF_ASSIGN_OR_RETURN(stored.high_bytes, CopyOfPlane(found->frame, 1));
  }
  return stored;
}

}  // namespace

absl::StatusOr<StoredLabels> ReadStoredLabels(const std::string& path, const Resources& resources,
                                              LabelRange range) {
  return Guarded([&]() -> absl::StatusOr<StoredLabels> {
    FF_ASSIGN_OR_RETURN(const auto file, OpenFile(path, resources));
    FF_ASSIGN_OR_RETURN(
        StoredLabels stored,
        WithContext(resources.cache ? LabelsThrough(*resources.cache, *file) : LabelsOf(*file),
                    path));
    if (range == LabelRange::kUpTo255)
      FF_RETURN_IF_ERROR(WithContext(CheckFitsAByte(stored), path));
    return stored;
  });
}

bool IsMaskName(std::string_view name) {
  constexpr std::string_view kExtensions[] = {".png", ".tif", ".tiff", ".bmp"};
  return HasExtension(name, kExtensions);
}

}  // namespace framefeed::internal
