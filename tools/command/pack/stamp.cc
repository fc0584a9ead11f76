#include "framefeed/tools/command/pack/stamp.h"

#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "framefeed/decode/internal/ffmpeg/demuxer.h"
#include "framefeed/io/byte_source.h"

namespace framefeed::command {

namespace {

constexpr std::string_view kMark = "framefeed-pack ";
constexpr int kDefaultGopOfVersion1 = 16;

}  // namespace

Stamp::Stamp(const Source& source, const Cut& cut, const PackSettings& settings)
    : origin_(absl::StrCat("bytes=", source.bytes, " ", source.edition, source.reading)),
      has_edition_(!source.edition.empty()),
      settings_(settings) {
  if (cut.frames) absl::StrAppend(&origin_, " frames=", cut.frames->first, "-", cut.frames->last);
  if (cut.evens_times) absl::StrAppend(&origin_, " even_times=1");
  if (cut.sound_after > 0) absl::StrAppend(&origin_, " sound_after=", cut.sound_after);
}

std::string Stamp::Start(int gop, std::optional<PackCodec> codec) const {
  const char* const name = codec == PackCodec::kH264 ? " codec=h264" : " codec=mpeg4";
  return absl::StrFormat("%s%d %s short_side=%d gop=%d crf=%g audio=%d%s psnr=", kMark,
                         codec ? 2 : 1, origin_, settings_.short_side, gop, settings_.crf,
                         settings_.audio, codec ? name : "");
}

std::string Stamp::Comment(PackCodec codec, double psnr) const {
  return absl::StrFormat("%s%.2f", Start(settings_.gop.value_or(PackSettings::kDefaultGop), codec),
                         psnr);
}

std::optional<double> Stamp::PsnrIfCurrent(std::string_view comment) const {
  if (!has_edition_) return std::nullopt;
  const int gop = settings_.gop.value_or(PackSettings::kDefaultGop);
  std::vector<std::string> starts;
  if (settings_.codec != PackCodec::kH264) starts.push_back(Start(gop, PackCodec::kMpeg4));
  if (settings_.codec != PackCodec::kMpeg4) {
    starts.push_back(Start(gop, PackCodec::kH264));
    starts.push_back(Start(settings_.gop.value_or(kDefaultGopOfVersion1), std::nullopt));
  }
  for (const std::string& start : starts) {
    if (double psnr = 0; absl::ConsumePrefix(&comment, start) && absl::SimpleAtod(comment, &psnr))
      return psnr;
  }
  return std::nullopt;
}

std::optional<std::string> CommentOfPackedVideo(const std::filesystem::path& path) {
  const auto file = OpenFile(path);
  if (!file.ok()) return std::nullopt;
  const auto demuxer = internal::Demuxer::Open(*file, AVMEDIA_TYPE_VIDEO);
  const AVDictionaryEntry* const entry =
      demuxer.ok() ? av_dict_get((*demuxer)->format().metadata, "comment", nullptr, 0) : nullptr;
  if (entry == nullptr || !std::string_view(entry->value).starts_with(kMark)) return std::nullopt;
  return entry->value;
}

std::optional<std::string> OriginOfPackedVideo(const std::filesystem::path& path) {
  std::optional<std::string> origin = CommentOfPackedVideo(path);
  if (!origin) return std::nullopt;
  origin->erase(0, origin->find("bytes="));
  *origin = origin->substr(0, origin->find(" short_side="));
  return origin->ends_with(' ') ? "" : origin;
}

}  // namespace framefeed::command
