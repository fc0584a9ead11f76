#include "framefeed/decode/label_png.h"

#include <algorithm>
#include <array>
#include <optional>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/png_rows.h"
#include "framefeed/decode/internal/image_bytes.h"
#include "framefeed/io/write_file.h"
#include "framefeed/render/scratch.h"
#include "png.h"

namespace framefeed {

namespace {

using Color = std::array<uint8_t, 3>;

// An index's bits go to red, green and blue in turn, each from its top bit down.
Color VocColor(int index) {
  Color color = {};
  for (int bit = 0; bit < 8; ++bit) color[bit % 3] |= (index >> bit & 1) << (7 - bit / 3);
  return color;
}

std::optional<uint8_t> VocIndex(const Color& color) {
  int index = 0;
  for (int bit = 0; bit < 8; ++bit) index |= (color[bit % 3] >> (7 - bit / 3) & 1) << bit;
  return VocColor(index) == color ? std::optional<uint8_t>(index) : std::nullopt;
}

absl::StatusOr<LabelPngHeader> HeaderOf(const ByteSource& source) {
  FF_ASSIGN_OR_RETURN(internal::PngHeader header, internal::ReadPngHeader(source));
  FF_RETURN_IF_ERROR(CheckFrameSize(header.image.height, header.image.width));
  return LabelPngHeader{
      {static_cast<int>(header.image.height), static_cast<int>(header.image.width)},
      std::move(header.palette)};
}

absl::Status StoreLabels(const internal::PngRow& row, uint8_t* labels) {
  if (row.channels == 1 && row.sample_bytes == 1 && row.step == 1) {
    std::copy_n(row.samples, row.count, labels);
    return absl::OkStatus();
  }
  for (int i = 0; i < row.count; ++i) {
    const uint8_t* const pixel = row.samples + i * row.channels * row.sample_bytes;
    const int x = row.x + i * row.step;
    if (row.channels < 3) {
      if (row.sample_bytes == 2 && pixel[0] != 0) {
        return DataLoss("the label ", pixel[0] * 256 + pixel[1], " at (", x, ", ", row.y,
                        ") is above 255");
      }
      labels[x] = pixel[row.sample_bytes - 1];
      continue;
    }
    const Color color = {pixel[0], pixel[row.sample_bytes], pixel[2 * row.sample_bytes]};
    const std::optional<uint8_t> index = VocIndex(color);
    if (!index) {
      return DataLoss("the colour (", +color[0], ", ", +color[1], ", ", +color[2], ") at (", x,
                      ", ", row.y,
                      ") is not in the VOC palette; save the mask with a palette, or as grey");
    }
    labels[x] = *index;
  }
  return absl::OkStatus();
}

absl::StatusOr<Tensor> LabelsOf(const ByteSource& source) {
  FF_ASSIGN_OR_RETURN(const LabelPngHeader header, HeaderOf(source));
  FF_ASSIGN_OR_RETURN(const Tensor file, internal::ReadImageBytes(source));
  FF_ASSIGN_OR_RETURN(Tensor labels,
                      Tensor::Allocate(DType::kUint8, {header.size.height, header.size.width}));
  absl::Status status;
  const auto store = [&](const internal::PngRow& row) {
    if (status.ok())
      status = StoreLabels(row, &labels.values<uint8_t>()[int64_t{row.y} * header.size.width]);
  };
  FF_ASSIGN_OR_RETURN(const bool whole,
                      internal::ReadPngRows(internal::CharsOf(file), header.size,
                                            internal::PngSamples::kStored, store));
  FF_RETURN_IF_ERROR(status);
  if (!whole) return DataLoss("the PNG is cut short");
  return labels;
}

}  // namespace

absl::StatusOr<LabelPngHeader> ReadLabelPngHeader(const std::string& path) try {
  FF_ASSIGN_OR_RETURN(const auto file, OpenFile(path));
  return WithContext(HeaderOf(*file), path);
} catch (...) {
  return internal::StatusOfException();
}

absl::StatusOr<Tensor> ReadLabelPng(const std::string& path) {
  return internal::Guarded([&]() -> absl::StatusOr<Tensor> {
    FF_ASSIGN_OR_RETURN(const auto file, OpenFile(path));
    return WithContext(LabelsOf(*file), path);
  });
}

absl::Status WritePng(const std::string& path, const Tensor& pixels,
                      std::span<const uint8_t> palette) try {
  const Shape& shape = pixels.shape();
  const bool color = shape.size() == 3 && shape[2] == 3 && palette.empty();
  if (pixels.dtype() != DType::kUint8 || (shape.size() != 2 && !color)) {
    return InvalidArgument(path, ": ", Describe(pixels.dtype(), shape),
                           " is not uint8 (H, W) labels");
  }
  FF_RETURN_IF_ERROR(WithContext(CheckFrameSize(shape[0], shape[1]), path));
  if (palette.size() % 3 != 0 || palette.size() > 768)
    return InvalidArgument(path, ": a palette has red, green and blue for at most 256 entries");
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = static_cast<png_uint_32>(shape[1]),
                     .height = static_cast<png_uint_32>(shape[0]),
                     .format = color ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY};
  std::vector<uint8_t> colors(palette.begin(), palette.end());
  if (!colors.empty()) {
    for (const size_t last = std::ranges::max(pixels.values<uint8_t>());
         colors.size() / 3 <= last;) {
      std::ranges::copy(VocColor(static_cast<int>(colors.size() / 3)), std::back_inserter(colors));
    }
    image.format = PNG_FORMAT_RGB_COLORMAP;
    image.colormap_entries = colors.size() / 3;
  }
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  FF_ASSIGN_OR_RETURN(const Tensor file, internal::ScratchBytes(static_cast<int64_t>(size)));
  if (png_image_write_to_memory(&image, file.data(), &size, 0, pixels.data(), 0, colors.data()) ==
      0) {
    return InvalidArgument(path, ": ", image.message);
  }
  return WriteFileAtomically(path, {{internal::CharsOf(file).data(), size}});
} catch (...) {
  return internal::StatusOfException();
}

}  // namespace framefeed
