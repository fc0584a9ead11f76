#include "framefeed/tests/support/random_video.h"

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "framefeed/tests/support/ffmpeg_command.h"
#include "framefeed/tests/support/mp4_edits.h"
#include "framefeed/tests/support/scratch.h"

namespace framefeed::test {
namespace {

using absl::StrCat;
using absl::StrContains;

bool OneIn(Random& random, int chances) { return random.Integer(1, chances) == 1; }

std::string OneOf(Random& random, std::vector<std::string> choices) {
  return choices[random.Integer(0, std::ssize(choices) - 1)];
}

struct Encoding {
  std::string options;
  std::vector<std::string> containers;
  bool two_passes = false;
};

Encoding DrawEncoding(Random& random) {
  const auto maybe = [&](int in, const char* text) {
    return random.Integer(1, in) == 1 ? text : "";
  };
  const int64_t gop = random.Integer(1, 24);
  switch (random.Integer(0, 13)) {
    case 0:
    case 1:
    case 2:
    case 3:
      return {
          StrCat("-c:v libx264 -x264-params keyint=", gop, ":bframes=", random.Integer(0, 7),
                 ":b-adapt=", random.Integer(0, 1), ":ref=", random.Integer(1, 6),
                 ":b-pyramid=", OneOf(random, {"none", "strict", "normal"}),
                 maybe(2, ":open-gop=1"), maybe(6, ":intra-refresh=1"), maybe(6, ":tff=1"),
                 maybe(4, ":slices=3"), maybe(4, ":cabac=0"), maybe(6, " -pix_fmt yuv444p10le")),
          {"mp4", "mp4", "mov", "mkv", "ts", "avi", "flv", "h264", "nut"}};
    case 4:
    case 5:
    case 6:
      return {StrCat("-c:v libx265 -x265-params log-level=0:keyint=", gop, ":bframes=",
                     random.Integer(0, 7), ":b-adapt=0:open-gop=", random.Integer(0, 1),
                     maybe(3, ":temporal-layers=1"), maybe(4, ":b-pyramid=0"), maybe(4, ":radl=2"),
                     maybe(4, " -pix_fmt yuv420p10le")),
              {"mp4", "mp4", "mkv", "ts", "hevc"}};
    case 7:
      return {StrCat("-c:v ", OneOf(random, {"libvpx", "libvpx-vp9"}),
                     " -cpu-used 5 -auto-alt-ref 1 -lag-in-frames 16 -g ", gop),
              {"webm", "ivf", "mkv"}};
    case 8:
      return {StrCat(OneOf(random, {"-c:v libsvtav1 -preset 11", "-c:v libaom-av1 -cpu-used 8",
                                    "-c:v libvpx-vp9 -cpu-used 5"}),
                     " -g ", gop + 8),
              {"mp4", "webm", "ivf"}};
    case 9:
      return {StrCat("-c:v mpeg4 -g ", gop, " -bf ", random.Integer(0, 3)),
              {"mp4", "avi", "mkv", "ts", "m4v"}};
    case 10:
      return {StrCat("-c:v ", OneOf(random, {"mpeg1video", "mpeg2video"}), " -g ", gop, " -bf ",
                     random.Integer(0, 3)),
              {"mpg", "ts", "mkv", "mov", "avi"}};
    case 11:
      return {StrCat("-c:v libvpx-vp9 -cpu-used 4 -b:v 60k -auto-alt-ref ", random.Integer(1, 6),
                     " -g ", gop + 16, maybe(3, " -frame-parallel 1")),
              {"webm", "mp4", "ivf"},
              /*two_passes=*/true};
    case 12:
      if (random.Integer(0, 1) == 0)
        return {StrCat("-c:v libaom-av1 -cpu-used 8 -b:v 60k -g ", gop + 16,
                       maybe(2, " -aom-params enable-keyframe-filtering=2"),
                       maybe(3, " -error-resilience default")),
                {"webm", "mp4", "ivf"},
                /*two_passes=*/true};
      return {
          StrCat(
              "-c:v ", OneOf(random, {"libvpx", "libvpx-vp9"}), " -deadline realtime -b:v 90k -g ",
              gop + 8,
              " -ts-parameters ts_number_layers=3:ts_target_bitrate=30,60,90:ts_layering_mode=3"),
          {"webm", "ivf"}};
    default:
      return {StrCat("-c:v ",
                     OneOf(random, {"mjpeg", "ffv1", "prores", "png", "wmv2", "flv1", "huffyuv",
                                    "cinepak", "qtrle"}),
                     " -g ", gop),
              {"avi", "mkv", "mov"}};
  }
}

class Maker {
 public:
  explicit Maker(Random& random) : random_(random), encoding_(DrawEncoding(random)) {}

  RandomVideo Run() && {
    extension_ = OneOf(random_, encoding_.containers);
    if (Uses("libx26") && OneIn(random_, 4)) {
      Join();
    } else {
      video_.path = Encode("clip." + extension_, DrawTiming());
    }
    if (OneIn(random_, 4)) Filter();
    // A bare stream would keep only the nominal 1000 fps of a jittering clock.
    if (jitters_)
      std::erase_if(encoding_.containers,
                    [](const std::string& name) { return name == "h264" || name == "hevc"; });
    if (OneIn(random_, 3) && HasTimestamps())
      Copy("remuxed", OneOf(random_, encoding_.containers), "", "");
    if (extension_ == "mp4" && OneIn(random_, 3)) {
      Copy("arranged", "mp4", "",
           "-movflags " + OneOf(random_, {"faststart", "frag_keyframe+empty_moov",
                                          "frag_keyframe+empty_moov+dash+negative_cts_offsets"}));
    } else if (Uses("vp9") && encoding_.two_passes && extension_ == "mp4") {
      // The ffmpeg command loses the frames of an edit that were stored before its start.
      return video_;
    } else if (extension_ == "mp4" && OneIn(random_, 2)) {
      AddEdits();
    } else if ((extension_ == "mp4" || extension_ == "mov" || extension_ == "mkv") &&
               OneIn(random_, 3)) {
      Copy("cut", extension_, StrCat("-ss ", random_.Real(0.1, 0.8)), "-t 0.7");
    }
    return video_;
  }

 private:
  bool Uses(std::string_view encoder) const { return StrContains(encoding_.options, encoder); }
  bool HasTimestamps() const {
    return extension_ != "h264" && extension_ != "hevc" && extension_ != "m4v" &&
           extension_ != "avi" && extension_ != "mpg";
  }

  // Dropped frames, or a clock that jitters by up to 12 ms.
  std::string DrawTiming() {
    if (OneIn(random_, 4)) return ",select=mod(n\\,7)*mod(n\\,11) -fps_mode vfr";
    const bool has_free_rate = !Uses("mpeg") && !Uses("svt") && HasTimestamps();
    jitters_ = OneIn(random_, 4) && has_free_rate;
    if (jitters_)
      return ",settb=1/1000,setpts=PTS+mod(N*N*7\\,13) -fps_mode passthrough -enc_time_base 1:1000";
    return "";
  }

  std::string Encode(const std::string& name, const std::string& filters,
                     std::string_view size = "96x64") {
    const auto frames = static_cast<int>(random_.Integer(45, 80));
    std::string options = StrCat("-vf gblur=sigma=2,hue=s=0.5", filters, " ", encoding_.options);
    absl::StrAppend(&video_.history, name, " ", size, " ", options, "; ");
    if (!encoding_.two_passes) return MakeClip(name, frames, options, size);
    absl::StrAppend(&options, " -passlogfile ", ScratchPath("passes"), " -pass ");
    MakeClip(name, frames, options + "1", size);
    return MakeClip(name, frames, options + "2", size);
  }

  // Recordings with their own headers and colour tags, one after another.
  void Join() {
    video_.keeps_its_tags = OneIn(random_, 2);
    std::string list;
    for (int64_t part = random_.Integer(2, 3); part > 0; --part) {
      const std::string tags =
          video_.keeps_its_tags
              ? ""
              : OneOf(random_, {"", ",setparams=colorspace=bt709", ",setparams=range=pc",
                                ",setparams=colorspace=bt2020nc"});

      const std::string name = StrCat("part", part, ".ts");
      Encode(name, StrCat(tags, " -crf ", random_.Integer(18, 34)),
             OneIn(random_, 5) ? "128x96" : "96x64");
      absl::StrAppend(&list, "file ", name, "\n");
    }
    video_.path = WriteScratch("parts.txt", list);
    Copy("joined", extension_, "-f concat", "");
  }

  void Filter() {
    std::vector<std::string> filters = {"setts=ts=TS+1/TB"};
    if (Uses("libx264"))
      filters = {"h264_metadata=aud=insert", "h264_metadata=matrix_coefficients=1",
                 "h264_metadata=crop_bottom=8", "filter_units=remove_types=6",
                 "h264_redundant_pps"};
    if (Uses("libx265"))
      filters = {"hevc_metadata=aud=insert", "hevc_metadata=video_full_range_flag=1",
                 "hevc_metadata=crop_right=8", "filter_units=remove_types=39"};
    if (Uses("vp9"))
      filters = {"vp9_metadata=color_space=bt709", "vp9_superframe_split,vp9_superframe"};
    if (Uses("av1")) filters = {"av1_metadata=td=insert", "av1_metadata=matrix_coefficients=1"};
    if (HasTimestamps()) Copy("filtered", extension_, "", "-bsf:v " + OneOf(random_, filters));
  }

  void AddEdits() {
    Copy("plain", "mp4", "", "-use_editlist 1");
    std::vector<Edit> edits;
    for (int64_t count = random_.Integer(2, 4); count > 0; --count) {
      edits.push_back(
          {static_cast<int>(random_.Integer(0, 900)), static_cast<int>(random_.Integer(100, 500))});
      absl::StrAppend(&video_.history, "edit ", edits.back().start, "+", edits.back().duration,
                      "; ");
    }
    video_.path = WithEdits(video_.path, "edited.mp4", edits);
  }

  void Copy(std::string_view stem, const std::string& extension, const std::string& input_options,
            const std::string& output_options) {
    extension_ = extension;
    absl::StrAppend(&video_.history, input_options, " copy ", output_options, " to ", extension,
                    "; ");
    video_.path = Remux(video_.path, StrCat(stem, ".", extension), input_options, output_options);
  }

  Random& random_;
  Encoding encoding_;
  std::string extension_;
  bool jitters_ = false;
  RandomVideo video_;
};

}  // namespace

RandomVideo RandomVideo::Draw(Random& random) { return Maker(random).Run(); }

}  // namespace framefeed::test
