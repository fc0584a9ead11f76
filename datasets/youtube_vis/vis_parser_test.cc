#include "framefeed/datasets/youtube_vis/vis_parser.h"

#include "absl/strings/str_join.h"
#include "framefeed/datasets/youtube_vis/packed_numbers.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::VisFile;

// The strings hold what could be taken for the end of a record.
constexpr std::string_view kPlain =
    R"({"info": {"note": "}, {\" ]", "videos": [{}, {}]}, "licenses": [{"id": 1}, {"id": 2}],
"annotations": [{"id": 9, "video_id": 2, "category_id": 4, "length": 1, "areas": [null, 6], "bboxes": [null, [1, 1, 3, 2]], "segmentations": [null, [[1, 1, 4, 1, 4, 3, 1, 3]]]},
{"id": 8, "video_id": 1, "category_id": 4, "note": "\\", "iscrowd": 1, "bboxes": [[0, 0, 1, 1]], "segmentations": [{"size": [5, 6], "counts": [0, 1, 29]}]},
{"id": 7, "video_id": 1, "category_id": 4, "segmentations": [{"size": [5, 6], "counts": "6230009"}]}],
"videos": [{"id": 1, "length": 1, "file_names": ["a/0.jpg"], "height": 5, "width": 6},
{"id": 2, "file_names": ["b/0.jpg", "b/5.jpg"], "height": 5, "width": 6}],
"categories": [{"id": 3, "name": "dog"}, {"id": 4, "name": "cat"}]})";
constexpr char kContent[] =
    "a/0.jpg cat crowd [0,0,1,1 0-1] cat [0,0,0,0 6-8 11-13 16-18] "
    "b/0.jpg b/5.jpg cat [0,0,0,0] [1,1,3,2 6-8 11-13 16-18]";

std::string Changed(std::string_view from, std::string_view to) {
  std::string text(kPlain);
  return text.replace(text.find(from), from.size(), to);
}

// Everything that a file says, as text.
absl::StatusOr<std::string> Read(std::string_view text, int64_t piece_bytes) {
  FF_ASSIGN_OR_RETURN(const VisFile file,
                      internal::ParseVisFile(*MemorySource("v.json", std::string(text)),
                                             /*needs_annotations=*/true, piece_bytes));
  std::vector<std::string> words;
  for (int64_t video = 0; video < std::ssize(file.records.images); ++video) {
    for (int64_t frame = 0; frame < file.LengthOf(video); ++frame)
      words.emplace_back(file.FrameNameOf(video, frame));
    for (const VisFile::Annotation& track : file.records.AnnotationsOf(video)) {
      words.push_back(file.records.categories[track.category].name + (track.crowd ? " crowd" : ""));
      for (int64_t frame = 0; frame < file.LengthOf(video); ++frame) {
        std::string word = "[" + absl::StrJoin(file.TrackOf(track).frames[frame].box, ",");
        FF_RETURN_IF_ERROR(file.CheckMask(track, frame));
        for (const kernels::Run& run : Must(file.MaskOf(track, frame)))
          absl::StrAppend(&word, " ", run.begin, "-", run.end);
        words.push_back(word + "]");
      }
    }
  }
  return absl::StrJoin(words, " ");
}

TEST(VisParserTest, PiecesOfAnySizeGiveTheSameFile) {
  for (int64_t bytes = 1; bytes <= std::ssize(kPlain); ++bytes)
    ASSERT_EQ(Must(Read(kPlain, bytes)), kContent) << bytes;
}

TEST(VisParserTest, HoweverItIsWrittenItIsTheSameFile) {
  const std::pair<const char*, const char*> changes[] = {
      {"{", "\xEF\xBB\xBF\r\n{"},   {"\"video_id\": 2", "\"video_id\": \"2\""},
      {"b/5.jpg", "b\\\\5.jpg"},    {"[null, 6]", "[NaN]"},
      {"[null, [1,", "[[], [1,"},   {"[null, [1,", "[NaN, [1,"},
      {"[null, [[1,", "[[], [[1,"}, {"\"id\": 7,", "\"id\": 7, \"bboxes\": [],"}};
  for (const auto& [from, to] : changes) {
    for (const int64_t bytes : {16, 1 << 20})
      EXPECT_EQ(Must(Read(Changed(from, to), bytes)), kContent) << to;
  }
}

TEST(VisParserTest, ErrorsNameThePlaceInPiecesOfAnySize) {
  const std::array<const char*, 3> cases[] = {
      {"\"video_id\": 2", "\"video_id\": 5",
       "annotations[0] (id 9): its video_id 5 is not among the videos"},
      {"\"id\": 4", "\"id\": 5", "annotations[0] (id 9): its category_id 4 is not among"},
      {"\"id\": 8, \"video_id\": 1", "\"id\": 8, \"video_id\": 2",
       "annotations[1] (id 8): it has entries for 1 frames, but videos[1] (id 2) has 2"},
      {"[null, [1,", "[[1,", "annotations[0] (id 9): it has 1 bboxes, but 2 segmentations"},
      {"[1, 1, 3, 2]", "[1, 1, 3]", "annotations[0] (id 9), bboxes: frame 1: its box has 3"},
      {"6230009", "62~", "annotations[2] (id 7), segmentations: frame 0: its RLE string has"},
      {"[0, 1, 29]", "[0, 1, 28]",
       "annotations[1] (id 8), segmentations: frame 0: its RLE run lengths total 29"},
      {"[5, 6]", "[6, 5]", "annotations[1] (id 8), segmentations: frame 0: its RLE's size is [6,"},
      {"4, \"segmentations", "4, \"segmentation", "annotations[2] (id 7): it has neither"},
      {"\"length\": 1, \"file", "\"length\": 3, \"file",
       "videos[0] (id 1): its length is 3, but it has 1 file_names"},
      {"[\"b/0.jpg\", \"b/5.jpg\"]", "[]", "videos[1] (id 2): it has no file_names"},
      {"{\"id\": 2, \"file", "{\"id\": 1, \"file", "videos[1] (id 1): 'a/0.jpg' has the same id"},
      {"\"id\": 7,", "\"id\": 7", "line 4: annotations[2]"},
      {"\"categories\"", "\"videos\"", "videos: it is given twice"},
      {"\n\"videos\"", "\"images\"", "it is not a YouTube-VIS file: it has no videos"},
      {"{", "[{", "it is not a YouTube-VIS file"},
      {"\"cat\"}]}", "\"cat\"}]} {\"a\": [{}, {}]}", "text follows"}};
  for (const auto& [from, to, message] : cases) {
    for (const int64_t bytes : {16, 100, 1 << 20}) {
      EXPECT_TRUE(
          Fails(Read(Changed(from, to), bytes), kInvalid, absl::StrCat("v.json: ", message)));
    }
  }
  for (size_t length = 0; length < kPlain.size(); ++length)
    EXPECT_TRUE(Fails(Read(kPlain.substr(0, length), 16), kInvalid, "v.json: ")) << length;
}

TEST(PackedNumbersTest, AnyNumbersComeBackAndSimilarOnesTakeAByte) {
  std::vector<int32_t> numbers = {INT32_MAX, INT32_MIN, INT32_MIN, INT32_MAX, 0, -1};
  for (int32_t step = -200; step <= 200; ++step)
    numbers.insert(numbers.end(), {0, 0, step, step * 100'000});
  std::string bytes;
  internal::AppendPacked(numbers, bytes);
  EXPECT_EQ(internal::Unpacked(bytes), numbers);

  bytes.clear();
  internal::AppendPacked(std::vector{20, 700, 22, 698, 19, 701}, bytes);
  EXPECT_EQ(bytes.size(), 7);
}

}  // namespace
}  // namespace framefeed::test
