#include "framefeed/decode/internal/images/cached_image.h"

#include "framefeed/decode/internal/frames/frame_shrinker.h"
#include "framefeed/decode/internal/images/image_identity.h"
#include "framefeed/io/caches/byte_fields.h"

namespace framefeed::internal {
namespace {

constexpr int kMostReduction = 8;

template <typename Fields, typename Header>
void VisitHeader(Fields& fields, Header& header) {
  fields(header.height, header.width, header.orientation, header.max_reduction, header.oriented_by);
}

// These follow, unless the header has none.
template <typename Fields, typename Stored>
void VisitStored(Fields& fields, Stored& stored) {
  fields(stored.channels, stored.dtype, stored.in_rgb);
}

std::string NoteOf(const ImageHeader& header) {
  FieldWriter note;
  VisitHeader(note, header);
  if (header.stored.channels > 0) VisitStored(note, header.stored);
  return std::move(note.bytes);
}

}  // namespace

std::optional<ImageHeader> ParseHeaderNote(std::string_view note) {
  ImageHeader header;
  FieldParser fields(note);
  VisitHeader(fields, header);
  if (!fields.rest().empty()) VisitStored(fields, header.stored);
  const bool is_sound = fields.ok() && header.stored.channels >= 0 &&
                        IsPictureType(header.stored.dtype) &&
                        CheckFrameSize(header.height, header.width).ok() &&
                        header.orientation >= 1 && header.orientation <= 8 &&
                        header.max_reduction >= 1 && header.max_reduction <= kMostReduction;
  return is_sound ? std::optional(header) : std::nullopt;
}

std::optional<CachedImage> CachedImage::Of(const ByteSource& source, const ImageOptions& options) {
  if (!options.resources.cache) return std::nullopt;
  const std::optional<CacheKey> key = CacheKey::Of(source, VersionsOfImageDecoders());
  if (!key) return std::nullopt;
  return CachedImage(key->With("image " + TextOfOptions(options)), options);
}

CacheKey CachedImage::KeyOf(int reduction) const {
  return key_.With(absl::StrCat("by ", reduction));
}

std::optional<ImageHeader> CachedImage::FindHeader() const {
  for (int reduction = dct_scaling_ ? kMostReduction : 1; reduction >= 1; reduction /= 2) {
    if (const auto note = FindNote(*resources_.cache, KeyOf(reduction)))
      return ParseHeaderNote(*note);
  }
  std::optional<std::string> note = FindNote(*resources_.cache, KeyOfBands());
  if (!note) note = resources_.cache->FindWhole(key_);
  return note ? ParseHeaderNote(*note) : std::nullopt;
}

void CachedImage::KeepHeader(const ImageHeader& header) const {
  if (!FindHeader()) resources_.cache->PutWhole(key_, NoteOf(header));
}

absl::StatusOr<std::optional<DecodedFrame>> CachedImage::Frame(
    const ImageHeader& header, int reduction, const FrameUse& use,
    const std::function<absl::StatusOr<DecodedFrame>()>& decode) const {
  const Size full = {static_cast<int>(header.height), static_cast<int>(header.width)};
  const Size kept = ShrunkSize(full, resources_.short_side)
                        .value_or(Size{full.height / reduction, full.width / reduction});
  return FrameAt(KeyOf(reduction), header, use, int64_t{3} * kept.height * kept.width, decode);
}

absl::StatusOr<std::optional<DecodedFrame>> CachedImage::Bands(
    const ImageHeader& header, const FrameUse& use,
    const std::function<absl::StatusOr<DecodedFrame>()>& decode) const {
  const int64_t bytes = header.height * header.width * DecodedFrame{*use.bands}.pixel_bytes();
  return FrameAt(KeyOfBands(), header, use, bytes, decode);
}

absl::StatusOr<std::optional<DecodedFrame>> CachedImage::FrameAt(
    const CacheKey& key, const ImageHeader& header, const FrameUse& use, int64_t raw_bytes,
    const std::function<absl::StatusOr<DecodedFrame>()>& decode) const {
  const auto decode_and_note = [&]() -> absl::StatusOr<NotedFrame> {
    FF_ASSIGN_OR_RETURN(DecodedFrame frame, decode());
    return NotedFrame{NoteOf(header), std::move(frame)};
  };
  FF_ASSIGN_OR_RETURN(std::optional<NotedFrame> found,
                      FindOrDecode(*resources_.cache, key, use, raw_bytes, decode_and_note));
  return found ? std::optional(std::move(found->frame)) : std::nullopt;
}

}  // namespace framefeed::internal
