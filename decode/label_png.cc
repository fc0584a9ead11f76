#include "framefeed/decode/label_png.h"

#include <algorithm>

#include "framefeed/core/machine_faults.h"
#include "framefeed/core/status.h"
#include "framefeed/decode/codecs/png_rows.h"
#include "framefeed/decode/internal/images/image_bytes.h"
#include "framefeed/decode/label_files.h"
#include "framefeed/decode/voc_palette.h"
#include "framefeed/io/write_file.h"
#include "framefeed/render/scratch.h"
#include "png.h"

namespace framefeed {

namespace {

absl::StatusOr<LabelPngHeader> HeaderOf(const ByteSource& source) {
  FF_ASSIGN_OR_RETURN(internal::PngHeader header, internal::ReadPngHeader(source));
  FF_RETURN_IF_ERROR(CheckFrameSize(header.image.height, header.image.width));
  return LabelPngHeader{
      {static_cast<int>(header.image.height), static_cast<int>(header.image.width)},
      std::move(header.palette)};
}

}  // namespace

absl::StatusOr<LabelPngHeader> ReadLabelPngHeader(const std::string& path) try {
  FF_ASSIGN_OR_RETURN(const auto file, OpenFile(path));
  return WithContext(HeaderOf(*file), path);
} catch (...) {
  return internal::StatusOfException();
}

absl::StatusOr<Tensor> ReadLabelPng(const std::string& path) {
  FF_ASSIGN_OR_RETURN(internal::StoredLabels stored, internal::ReadStoredLabels(path, {}));
  if (stored.samples == LabelSamples::kBits) {
    for (uint8_t& label : stored.labels.values<uint8_t>()) label *= 255;
  }
  return stored.labels;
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
      std::ranges::copy(internal::VocColorOf(static_cast<int>(colors.size() / 3)),
                        std::back_inserter(colors));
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
