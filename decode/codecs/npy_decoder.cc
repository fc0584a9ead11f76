#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "framefeed/core/data/channel_axis.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/decode/codecs/stored_numbers.h"
#include "framefeed/decode/image_decoder.h"
#include "framefeed/io/formats/field_reader.h"
#include "framefeed/io/formats/npy_array.h"

namespace framefeed {
namespace {

using internal::StoredNumbers;

// One axis of the array.
struct Axis {
  int64_t length = 1;
  int64_t step = 0;  // In elements.
};

// An array in a .npy file, seen as an image.
struct NpyImage {
  static absl::StatusOr<NpyImage> Of(const ByteSource& source) {
    // The header of an array of numbers takes 128 bytes.
    constexpr int64_t kMostHeaderBytes = 1024;
    internal::FieldReader file(source);
    const std::string text =
        file.Text(0, static_cast<int>(std::min(file.size(), kMostHeaderBytes)));
    FF_RETURN_IF_ERROR(file.status());
    const auto array = internal::NpyArray::Parse(text);
    if (!array.ok()) return DataLoss(array.status().message());
    NpyImage image;
    image.start = std::ssize(text) - std::ssize(array->data);
    if (text[image.start - 1] != '\n') return DataLoss("the NumPy array's header has no end");
    FF_RETURN_IF_ERROR(image.SetType(array->type));
    FF_RETURN_IF_ERROR(image.SetAxes(array->shape, array->by_column));
    return image;
  }

  ImageHeader header() const {
    return {.height = rows.length,
            .width = columns.length,
            .stored = {channels.length, dtype, StoredSamples::InRgb::kNothing}};
  }

  // From NumPy's text, such as "<f4".
  absl::Status SetType(std::string_view type) {
    const char kind = type.size() < 3 ? '?' : type[1];
    numbers.kind = kind == 'f'   ? StoredNumbers::Kind::kFloat
                   : kind == 'i' ? StoredNumbers::Kind::kSigned
                                 : StoredNumbers::Kind::kUnsigned;
    const bool is_number = kind == 'f' || kind == 'i' || kind == 'u' || kind == 'b';
    const std::optional<DType> picture_type =
        is_number && absl::SimpleAtoi(type.substr(2), &numbers.bytes) ? numbers.PictureType()
                                                                      : std::nullopt;
    if (!picture_type) return DataLoss("a NumPy array of type '", type, "' is not supported");
    dtype = *picture_type;
    is_big_endian = type[0] == '>';
    return absl::OkStatus();
  }

  absl::Status SetAxes(const Shape& shape, bool by_column) {
    const std::optional<Layout> layout = internal::LayoutOfImage(shape);
    if (!layout) {
      return DataLoss("a NumPy array of shape (", absl::StrJoin(shape, ", "), ") is not supported",
                      shape.size() == 3
                          ? ", as either end may be its channels; load it in a Python dataset, and "
                            "give it as framefeed.Image with channels_first"
                          : "; an image has two or three axes");
    }
    const std::array<Axis*, 3> order = layout == Layout::kCTHW
                                           ? std::array{&channels, &rows, &columns}
                                           : std::array{&rows, &columns, &channels};
    for (size_t i = 0; i < shape.size(); ++i) {
      const size_t axis = by_column ? i : shape.size() - 1 - i;
      *order[axis] = {shape[axis], elements};
      if (shape[axis] == 0) return DataLoss("the NumPy array is empty");
      if (__builtin_mul_overflow(elements, shape[axis], &elements))
        return DataLoss("the NumPy array is larger than any file");
    }
    return absl::OkStatus();
  }

  int64_t start = 0;
  StoredNumbers numbers;
  DType dtype = DType::kUint8;
  bool is_big_endian = false;
  Axis rows;
  Axis columns;
  Axis channels;
  int64_t elements = 1;
};

class NpyDecoder final : public ImageDecoder {
 public:
  bool Recognizes(std::string_view start) const override { return start.starts_with("\x93NUMPY"); }

  absl::StatusOr<ImageHeader> ReadHeader(const ByteSource& source) const override {
    FF_ASSIGN_OR_RETURN(const NpyImage image, NpyImage::Of(source));
    return image.header();
  }

  absl::Status Decode(std::span<char>, const ImageRequest&, uint8_t*) const override {
    return DataLoss("a NumPy array is not supported as RGB; mode: auto gives its own channels");
  }

  absl::Status DecodeStored(std::span<char> file, const ImageRequest& request,
                            const Tensor& samples) const override {
    FF_ASSIGN_OR_RETURN(const NpyImage image,
                        NpyImage::Of(*MemorySource("", {file.data(), file.size()}, nullptr)));
    const int64_t channels = image.channels.length;
    if (samples.shape() != Shape{image.rows.length, image.columns.length, channels} ||
        samples.dtype() != image.dtype)
      return DataLoss("the NumPy array changed after it was opened");
    const int64_t bytes = image.numbers.bytes;
    if ((std::ssize(file) - image.start) / bytes < image.elements)
      return DataLoss("the NumPy array is cut short");
    auto* const numbers = reinterpret_cast<std::byte*>(file.data() + image.start);
    for (int64_t i = 0; image.is_big_endian && i < image.elements; ++i)
      std::reverse(numbers + i * bytes, numbers + (i + 1) * bytes);

    const auto [top, left, height, width] = request.region;
    const int64_t sample_bytes = ElementSize(image.dtype);
    const bool is_packed = image.columns.step == channels && image.channels.step <= 1;
    for (int64_t y = top; y < top + height; ++y) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      const std::byte* const from =
          numbers + (y * image.rows.step + left * image.columns.step) * bytes;
      std::byte* const to =
          samples.data() + (y * image.columns.length + left) * channels * sample_bytes;
      if (is_packed) FF_RETURN_IF_ERROR(image.numbers.Convert(from, 1, width * channels, to, 1));
      for (int64_t c = 0; !is_packed && c < channels; ++c) {
        FF_RETURN_IF_ERROR(image.numbers.Convert(from + c * image.channels.step * bytes,
                                                 image.columns.step, width, to + c * sample_bytes,
                                                 channels));
      }
    }
    return absl::OkStatus();
  }
};

[[maybe_unused]] const bool kAdded = AddImageDecoder(new NpyDecoder);

}  // namespace
}  // namespace framefeed
