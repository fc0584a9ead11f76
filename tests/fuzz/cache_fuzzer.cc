#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/decode/internal/cache/cached_description.h"
#include "framefeed/decode/internal/cache/packed_frame.h"
#include "framefeed/decode/internal/frames/frame_renderer.h"
#include "framefeed/decode/internal/images/cached_image.h"
#include "framefeed/io/caches/byte_fields.h"

namespace framefeed::internal {
namespace {

void ReadAsLog(std::string_view bytes) {
  CacheTable table;
  for (CacheRecord record; bytes.size() >= sizeof(record); bytes.remove_prefix(sizeof(record))) {
    std::memcpy(&record, bytes.data(), sizeof(record));
    table.Apply(record);
    if (table.PlaceFor(record.size) < 0 || table.PlaceFor(record.size) > table.end()) std::abort();
  }
}

void ReadAsFrame(std::string_view bytes) {
  const std::optional<DecodedFrame> frame = UnpackFrame(bytes, {}).value_or(std::nullopt);
  if (!frame) return;
  constexpr Size kSize = {5, 7};
  const PixelRecipe recipe = {
      .source = Whole(frame->format.orientation.Apply(frame->format.full_size())),
      .resized = kSize,
      .window = Whole(kSize),
      .canvas = kSize};
  std::vector<std::byte> pixels(size_t{3} * kSize.height * kSize.width);
  const FrameTarget target = {.recipe = &recipe, .buffer = {pixels.data()}};
  if (!FrameRenderer(/*tone_map=*/true).Render(*frame, {&target, 1}).ok()) std::abort();
}

// Each part goes to every parser, without regard to its checksum.
void ReadAsEntry(std::string_view bytes) {
  uint32_t checksum = 0;
  std::string_view fields;
  FieldParser parse(bytes);
  parse(checksum, fields);
  FieldWriter sound;
  sound(ChecksumOf(BytesOfText(fields)), fields);
  const std::optional<EntryHeader> header = EntryHeader::Parse(sound.bytes);
  if (!header) return;
  if (header->Serialize() != sound.bytes) std::abort();
  for (std::string_view rest = parse.rest(); const EntryHeader::Part& part : header->parts) {
    // A copy lets the sanitizer see a read past the part's end.
    const std::string_view own = rest.substr(0, part.size);
    const std::vector<char> copy(own.begin(), own.end());
    rest.remove_prefix(own.size());
    ReadAsFrame({copy.data(), copy.size()});
    ParseHeaderNote({copy.data(), copy.size()});
    ParseDescription({copy.data(), copy.size()});
  }
}

}  // namespace
}  // namespace framefeed::internal

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  framefeed::internal::ReadAsLog(bytes);
  framefeed::internal::ReadAsEntry(bytes);
  return 0;
}
