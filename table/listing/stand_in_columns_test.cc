#include "framefeed/table/listing/file_list.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::FileTable;
using internal::ListOptions;

absl::StatusOr<FileTable> Row(std::string_view names, std::string_view cells,
                              const ListOptions& options = {}) {
  return internal::ParseFileList(absl::StrCat("path,", names, "\na.mp4,", cells), options);
}

TEST(StandInColumnsTest, EveryWayToWriteAStretchInTime) {
  const std::pair<const char*, const char*> rows[] = {
      {"start,duration", "1.5,2.5"},
      {"Start (ms),End (ms)", "1500,4000"},
      {"startMs,durationMs", "1500,2500"},
      {"start_ms,end_ms", "1.5E+03,4E+03"},
      {"onset,offset", "1.5,4"},
      {"offset,duration", "1.5,2.5"},
      {"Begin Time (s),End Time (s)", "1.5,4"},
      {"clip_start_sec,clip_end_sec", "1.5,4"},
      {"duration,segment", "60,\"[1.5, 4]\""},
      {"duration,start,end", "60,1.5,4"},
      {"start_frame,stop_frame,start_timestamp,stop_timestamp", "90,240,00:00:01.50,00:00:04.00"}};
  for (const auto& [names, cells] : rows) {
    const FileTable table = Must(Row(names, cells));
    EXPECT_FALSE(table.times_are_frames) << names;
    EXPECT_THAT(table.starts, ElementsAre(1.5)) << names;
    EXPECT_THAT(table.ends, ElementsAre(4)) << names;
  }
}

TEST(StandInColumnsTest, EveryWayToWriteAStretchInFrames) {
  const std::tuple<const char*, const char*, double> rows[] = {
      {"start_frame,end_frame", "30,45.0", 45},
      {"frame_start,frame_end", "30,-1", INFINITY},
      {"first_frame,last_frame", "30,30", 31},
      {"start_frame_idx,num_frames", "30,15", 45}};
  for (const auto& [names, cells, end] : rows) {
    const FileTable table = Must(Row(names, cells));
    EXPECT_TRUE(table.times_are_frames) << names;
    EXPECT_THAT(table.starts, ElementsAre(30)) << names;
    EXPECT_THAT(table.ends, ElementsAre(end)) << names;
  }
}

TEST(StandInColumnsTest, OtherColumnsGiveNoStretch) {
  const FileTable table =
      Must(Row("duration,num_frames,stop,first_frame,start_date,trend,timestamp,offset_x,gender",
               "9.5,285,red light,0.jpg,2020-01-02,3,1700000000,4,1"));
  EXPECT_TRUE(table.starts.empty() && table.ends.empty());
  EXPECT_EQ(table.extras.size(), 9);
}

TEST(StandInColumnsTest, UnclearTimesNeedColumns) {
  for (const char* names : {"from,to", "t0,t1", "start_ms,duration", "start,end_frame",
                            "start_pos,end_pos", "end,duration"})
    EXPECT_TRUE(Fails(Row(names, "1,2"), kInvalid, "say in `columns`")) << names;
  const auto named = [](const char* first, const char* second) {
    return Must(Row("from,to", "10,20", {.column_names = {{"from", first}, {"to", second}}}));
  };
  EXPECT_THAT(named("start", "end").ends, ElementsAre(20));
  EXPECT_THAT(named("start", "duration").ends, ElementsAre(30));
  EXPECT_THAT(named("start_ms", "end_ms").ends, ElementsAre(0.02));
  EXPECT_TRUE(named("start_frame", "end_frame").times_are_frames);
  EXPECT_TRUE(named("meta", "meta").ends.empty());
}

TEST(StandInColumnsTest, OneBadCellDoesNotCostAColumnItsRole) {
  EXPECT_TRUE(Fails(Row("start_seconds", "n/a\nb.mp4,2"), kInvalid, "line 2: 'n/a' is not a time"));
  EXPECT_TRUE(Fails(Row("segment", "\"[null, 2]\""), kInvalid, "'null' is not a time"));
  EXPECT_TRUE(
      Fails(internal::ParseFileList("path;start_ms\na.mp4;1.500", {}), kInvalid, "thousands"));
  EXPECT_TRUE(Fails(Row("category", "cat\nb.mp4,Cat"), kInvalid, "{category: meta}"));
}

TEST(StandInColumnsTest, UnclearLabelsNeedColumns) {
  EXPECT_TRUE(Fails(Row("verb_class,noun_class", "1,2"), kInvalid, "verb_class, noun_class"));
  EXPECT_THAT(
      Must(Row("verb_class,noun_class", "1,2", {.column_names = {{"label", "noun_class"}}})).labels,
      ElementsAre(2));
  EXPECT_TRUE(Fails(Row("category,action", "sport,run\nb.mp4,sport,swim"), kInvalid,
                    "both category and action"));
  EXPECT_THAT(Must(Row("class_id,class_name", "1,run\nb.mp4,0,swim")).labels, ElementsAre(1, 0));
  EXPECT_THAT(Must(Row("target,caption,width", "0.5,a cat,640")).labels, ElementsAre());
}

}  // namespace
}  // namespace framefeed::test
