#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "framefeed/core/data/pixel_source.h"
#include "framefeed/io/byte_source.h"

namespace framefeed {

struct ImageOptions {
  enum class Alpha { kOverWhite, kDrop };
  enum class Mode {
    kRgb,        // 8-bit RGB, or an error for a file that has no such form.
    kAuto,       // RGB that has fractions if the file has more bits. Other files as in kUnchanged.
    kUnchanged,  // The file's own channels and type, where its decoder can give them.
  };

  // Blue first instead of red.
  bool bgr = false;
  Alpha alpha = Alpha::kOverWhite;
  // Turns the picture as its EXIF or XMP tag says. That of a TIFF or HEIC always applies.
  bool exif_orientation = true;
  // Gives what there is of a JPEG or PNG that is cut short, or of a JPEG with damaged data, instead
  // of an error. The missing part is grey in a JPEG and black in a PNG.
  bool allow_truncated = false;
  // Converts CMYK with OpenCV's rounding instead of Pillow's.
  bool opencv_cmyk = false;
  // Lossy: decodes a JPEG at 1/2, 1/4 or 1/8 of its size where it is to be shrunk that much.
  bool dct_scaling = false;
  // Ignores an orientation in XMP, and leaves the low bits of a 16-bit BMP's levels at 0.
  bool opencv_quirks = false;
  // Fails where the codec's library warns of damage, though the pixels may be right. It is slower.
  bool refuse_doubtful = false;
  // A loader's, which bring its cache.
  Resources resources = {};
  Mode mode = Mode::kRgb;
};

// What an image file holds, as ImageDecoder::DecodeStored gives it.
struct StoredSamples {
  // What the RGB of ImageDecoder::Decode shows of them.
  enum class InRgb {
    kAll,
    kAllButExtras,  // There are bands beside the colours, and they are not alpha.
    kNothing,
  };

  int64_t channels = 0;  // 0 if only RGB can be had.
  DType dtype = DType::kUint8;
  InRgb in_rgb = InRgb::kAll;
  // Whether the file is of a kind that is made to be looked at, so that its high bits show it.
  bool is_photo = false;
};

struct ImageHeader {
  enum class OrientedBy { kExif, kXmp, kFormat };

  // Of what Decode gives, as the file claims them.
  int64_t height = 0;
  int64_t width = 0;
  // EXIF's number, from 1 to 8, for what remains to be done to that.
  int orientation = 1;
  // The largest power of two by which Decode can divide both sides, rounding up.
  int max_reduction = 1;
  OrientedBy oriented_by = OrientedBy::kExif;
  StoredSamples stored = {};
};

struct ImageRequest {
  ImageOptions options;
  int reduction = 1;
  Size size;    // After the reduction.
  Rect region;  // Pixels outside it need not be written.
};

// What the pixels of a mask are.
enum class LabelSamples { kBits, kGreys, kIndices, kColors };

// One image format. Linking its target adds it to those that OpenImage chooses from.
// Implementations have no state.
class ImageDecoder {
 public:
  static constexpr int kSignatureBytes = 64;

  virtual ~ImageDecoder() = default;

  // Of the library that decodes, if any. The cache gives no pixels of another version.
  virtual std::string version() const { return ""; }
  // From a file's first kSignatureBytes, or all of a shorter one.
  virtual bool Recognizes(std::string_view start) const = 0;
  virtual absl::StatusOr<ImageHeader> ReadHeader(const ByteSource& source) const = 0;
  // Writes packed RGB rows of `request.size`, and fails if the image has another size. It may
  // change `file`.
  virtual absl::Status Decode(std::span<char> file, const ImageRequest& request,
                              uint8_t* rgb) const = 0;
  // As Decode with levels from 0 to 65535, for a file whose header has stored samples of uint16.
  virtual absl::Status DecodeDeep(std::span<char> file, const ImageRequest& request,
                                  uint16_t* rgb) const;
  // Fills `samples`, which is (H, W, C) in the type and with the channels that the header gave, and
  // fails if the file has others. It is not called for three channels of uint8 that RGB shows.
  virtual absl::Status DecodeStored(std::span<char> file, const ImageRequest& request,
                                    const Tensor& samples) const;
  // As Decode without alpha, for a mask. Unless its pixels are colours, each gives its value
  // instead, with the low byte as red and the high byte as green.
  virtual absl::StatusOr<LabelSamples> DecodeLabels(std::span<char> file, Size size,
                                                    uint8_t* rgb) const;
};

// Call it only while the program starts. The decoder must never be destroyed.
bool AddImageDecoder(const ImageDecoder* decoder);
// Null if no linked decoder recognises the file.
const ImageDecoder* FindImageDecoder(std::string_view start);
// Of all that are linked, and of framefeed.
const std::string& VersionsOfImageDecoders();

}  // namespace framefeed
