#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "framefeed/tools/command/pack/cut.h"
#include "framefeed/tools/command/pack/pack_settings.h"

namespace framefeed::command {

// A packed video's comment, which says what it was made from and how:
//   framefeed-pack 2 bytes=B EDITION [CUT] short_side=S gop=G crf=C audio=A codec=NAME psnr=P
// Version 1 has neither a cut nor a codec, as it held whole videos in H.264.
class Stamp {
 public:
  struct Source {
    int64_t bytes = 0;
    std::string edition = {};  // As from EditionOf.
    std::string reading = {};  // Words that say how it is read, each after a space.
  };

  Stamp(const Source& source, const Cut& cut, const PackSettings& settings);

  // It tells this content from any other, unless it is empty.
  std::string origin() const { return has_edition_ ? origin_ : ""; }
  std::string Comment(PackCodec codec, double psnr) const;
  // The PSNR in the comment of a file that need not be packed again, or nothing for any other.
  std::optional<double> PsnrIfCurrent(std::string_view comment) const;

 private:
  // The text before the PSNR. Without a codec it is that of version 1.
  std::string Start(int gop, std::optional<PackCodec> codec) const;

  std::string origin_;
  bool has_edition_;
  PackSettings settings_;
};

// Nothing unless pack wrote the video.
std::optional<std::string> CommentOfPackedVideo(const std::filesystem::path& path);

// The `origin` of a video that pack wrote, or nothing for any other file.
std::optional<std::string> OriginOfPackedVideo(const std::filesystem::path& path);

}  // namespace framefeed::command
