#include "framefeed/decode/label_files.h"

#include <algorithm>
#include <bitset>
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

absl::Status TooHigh(int label, int x, int y) {
  return DataLoss("the label ", label, " at (", x, ", ", y, ") is above 255");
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

absl::Status StoreRow(const PngRow& row, uint8_t* labels, std::bitset<256>& alphas) {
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
    } else if (bytes == 2 && pixel[0] != 0) {
      return TooHigh(pixel[0] * 256 + pixel[1], x, row.y);
    } else {
      labels[x] = pixel[bytes - 1];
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
  absl::Status status;
  std::bitset<256> alphas;
  const auto store = [&](const PngRow& row) {
    if (status.ok()) status = StoreRow(row, &labels[row.y * header.image.width], alphas);
  };
  FF_ASSIGN_OR_RETURN(const bool whole,
                      ReadPngRows(file, SizeOf(header.image), PngSamples::kStored, store));
  FF_RETURN_IF_ERROR(status);
  if (!whole) return DataLoss("the PNG is cut short");
  if (alphas.count() > 1 && IsFlat(labels)) return OnlyInAlpha();
  const LabelSamples samples = SamplesOf(header, {file.data(), file.size()});
  if (samples == LabelSamples::kBits) {
    for (uint8_t& label : labels) label &= 1;
  }
  return StoredLabels{tensor, samples};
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
  const uint8_t* pixel = rgb.data();
  uint8_t* label = labels.data();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x, pixel += 3, ++label) {
      if (samples == LabelSamples::kColors) {
        FF_RETURN_IF_ERROR(StoreColor({pixel[0], pixel[1], pixel[2]}, x, y, *label));
      } else if (pixel[1] != 0) {
        return TooHigh(pixel[1] * 256 + pixel[0], x, y);
      } else {
        *label = pixel[0];
      }
    }
  }
  if (samples == LabelSamples::kColors && IsFlat(labels)) {
    const ImageRequest over_white = {.size = size, .region = {0, 0, size.height, size.width}};
    FF_RETURN_IF_ERROR(decoder.Decode(file, over_white, rgb.data()));
    if (!IsFlat(rgb, 3)) return OnlyInAlpha();
  }
  return StoredLabels{tensor, samples};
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

absl::StatusOr<StoredLabels> LabelsThrough(const DiskCache& cache, const ByteSource& source) {
  const std::optional<CacheKey> key =
      CacheKey::Of(source, VersionsOfImageDecoders() + PngVersion());
  if (!key) return LabelsOf(source);
  const auto decode = [&]() -> absl::StatusOr<NotedFrame> {
    FF_ASSIGN_OR_RETURN(const StoredLabels stored, LabelsOf(source));
    const Size size = {static_cast<int>(stored.labels.shape()[0]),
                       static_cast<int>(stored.labels.shape()[1])};
    return NotedFrame{{static_cast<char>(stored.samples)},
                      {.format = {.size = size, .channels = 1},
                       .planes = {{{stored.labels.data(), size.width}}},
                       .memory = stored.labels}};
  };
  // A mask's size is not known before it is read, and beside its photo it takes little room.
  FF_ASSIGN_OR_RETURN(const std::optional<NotedFrame> found,
                      FindOrDecode(cache, key->With("labels"), {}, source.size(), decode));
  if (!found) return LabelsOf(source);
  const auto [height, width] = found->frame.format.size;
  FF_ASSIGN_OR_RETURN(const Tensor labels, Tensor::Allocate(DType::kUint8, {height, width}));
  for (int y = 0; y < height; ++y)
    std::copy_n(found->frame.planes[0].Row<std::byte>(y), width,
                labels.data() + int64_t{y} * width);
  return StoredLabels{labels, static_cast<LabelSamples>(found->note[0])};
}

}  // namespace

absl::StatusOr<StoredLabels> ReadStoredLabels(const std::string& path, const Resources& resources) {
  return Guarded([&]() -> absl::StatusOr<StoredLabels> {
    FF_ASSIGN_OR_RETURN(const auto file, OpenFile(path, resources));
    return WithContext(resources.cache ? LabelsThrough(*resources.cache, *file) : LabelsOf(*file),
                       path);
  });
}

bool IsMaskName(std::string_view name) {
  constexpr std::string_view kExtensions[] = {".png", ".tif", ".tiff", ".bmp"};
  return HasExtension(name, kExtensions);
}

}  // namespace framefeed::internal
