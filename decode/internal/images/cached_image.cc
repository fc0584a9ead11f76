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

std::string NoteOf(const ImageHeader& header) {
  FieldWriter note;
  VisitHeader(note, header);
  return std::move(note.bytes);
}

}  // namespace

std::optional<ImageHeader> ParseHeaderNote(std::string_view note) {
  ImageHeader header;
  FieldParser fields(note);
  VisitHeader(fields, header);
  const bool is_sound = fields.ok() && CheckFrameSize(header.height, header.width).ok() &&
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
  const std::optional<std::string> note = resources_.cache->FindWhole(key_);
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
  const auto decode_and_note = [&]() -> absl::StatusOr<NotedFrame> {
    FF_ASSIGN_OR_RETURN(DecodedFrame frame, decode());
    return NotedFrame{NoteOf(header), std::move(frame)};
  };
  FF_ASSIGN_OR_RETURN(std::optional<NotedFrame> found,
                      FindOrDecode(*resources_.cache, KeyOf(reduction), use,
                                   int64_t{3} * kept.height * kept.width, decode_and_note));
  return found ? std::optional(std::move(found->frame)) : std::nullopt;
}

}  // namespace framefeed::internal
