#include "framefeed/table/listing/file_list.h"

#include "absl/strings/str_join.h"
#include "framefeed/core/warnings.h"
#include "framefeed/tests/support/checks.h"

namespace framefeed::test {
namespace {

using internal::FileTable;
using internal::ListOptions;
using internal::ParseFileList;

// Each row as "path=labels".
std::vector<std::string> Rows(std::string_view text, const ListOptions& options = {}) {
  const FileTable table = Must(ParseFileList(text, options));
  std::vector<std::string> rows;
  for (int64_t i = 0; i < table.paths.size(); ++i)
    rows.push_back(absl::StrCat(table.paths[i], "=", absl::StrJoin(table.LabelsOf(i), "+")));
  return rows;
}

TEST(FileListTest, BothWaysToWriteAnAccentAreOneLabel) {
  EXPECT_THAT(Rows("a.mp4,caf\u00e9\nb.mp4,cafe\u0301\nc.mp4,tea"),
              ElementsAre("a.mp4=0", "b.mp4=0", "c.mp4=1"));
  EXPECT_THAT(Rows("a.mp4,cafe\u0301", {.classes = {"tea", "caf\u00e9"}}), ElementsAre("a.mp4=1"));
}

TEST(FileListTest, InvisibleCharactersAndKindsOfSpaceMakeNoOtherClass) {
  constexpr char kList[] =
      "a.mp4,\u200bride bike\nb.mp4,ride\u00a0bike\u00a0\nc.mp4,ride  bi\u00adke\nd.mp4,swim";
  EXPECT_THAT(Must(ParseFileList(kList, {})).classes, ElementsAre("ride bike", "swim"));
  EXPECT_THAT(Rows(kList, {.classes = {"swim", "ride\u3000bike"}}),
              ElementsAre("a.mp4=1", "b.mp4=1", "c.mp4=1", "d.mp4=0"));
  // The joiner makes one emoji of two, so it stays in the name.
  EXPECT_THAT(Must(ParseFileList("a.mp4,\u2764\u200d\u2600\nb.mp4,\u2764\u2600", {})).classes,
              ElementsAre("\u2764\u200d\u2600"));
  EXPECT_THAT(Rows("a.mp4,3\u00a0\nb.mp4,\ufeff"), ElementsAre("a.mp4=3", "b.mp4="));
}

TEST(FileListTest, ACollectorOfErrorsGetsEveryBadRow) {
  const internal::WarningCollector check(internal::WarningCollector::Takes::kWarningsAndErrors);
  EXPECT_THAT(Rows("path,label,start\na.mp4,1,soon\nb.mp4,2,0\n,3,0\nd.mp4,4,1\n"),
              ElementsAre("b.mp4=2", "d.mp4=4"));
  ASSERT_EQ(check.warnings().size(), 2);
  EXPECT_THAT(check.warnings()[1].message, HasSubstr("line 4: the path is missing"));
}

TEST(FileListTest, ARowOfTotalsIsNoPath) {
  EXPECT_TRUE(Fails(ParseFileList("path,start\na.mp4,0.5\nTotal,0.5", {}), kInvalid,
                    "line 3: 'Total' is not a video's path"));
}

TEST(FileListTest, HoweverItIsSavedItIsTheSameList) {
  for (const char* text :
       {"a/my clip.mp4 3\nb.AVI 0\n", "a/my clip.mp4,3\nb.AVI,0",
        "a/my clip.mp4;3.0;;\r\n;;;\r\nb.AVI;0.0;;\r\n", "a\\my clip.mp4\t3\rb.AVI\t0\r",
        "\xEF\xBB\xBFpath,label\n\na/my clip.mp4 , 3\nb.AVI , 0\n",
        "\"a/my clip.mp4\"   \"3\"\n# a note\n\"b.AVI\" 0\n",
        "Label;Video Path\n3;a/my clip.mp4\n0;b.AVI\n",
        "Training set,\nsep=,\n\"file\",\"class\"\n\"a/my clip.mp4\",\"3\"\nfile,class\nb.AVI,0\n",
        "path label\na/my clip.mp4 3\nb.AVI 0\n", ",path,label\n0,a/my clip.mp4,3\n1,b.AVI,0\n"}) {
    EXPECT_THAT(Rows(text), ElementsAre("a/my clip.mp4=3", "b.AVI=0")) << text;
  }
}

TEST(FileListTest, PathsAreOnlyPaths) {
  EXPECT_THAT(Rows("a,b;c.mp4 1\nhttp:%d é.mp4 2\n"),
              ElementsAre("a,b;c.mp4=1", "http:%d é.mp4=2"));
  EXPECT_THAT(Rows("one, two.mp4\nthree.mp4\n"), ElementsAre("one, two.mp4=", "three.mp4="));
  EXPECT_THAT(Rows("clips/17 4\nclips/18 5\n"), ElementsAre("clips/17=4", "clips/18=5"));
}

TEST(FileListTest, NamesAreSortedUnlessClassesFixThem) {
  constexpr char kNames[] = "a.mp4 playing guitar\nb.mp4 archery\n";
  EXPECT_THAT(Must(ParseFileList(kNames, {})).classes, ElementsAre("archery", "playing guitar"));
  EXPECT_THAT(Rows(kNames), ElementsAre("a.mp4=1", "b.mp4=0"));
  EXPECT_THAT(Rows(kNames, {.classes = {"playing guitar", "x", "archery"}}),
              ElementsAre("a.mp4=0", "b.mp4=2"));
  EXPECT_TRUE(Fails(ParseFileList(kNames, {.classes = {"archery"}}), kInvalid,
                    "'playing guitar' on line 1"));
}

TEST(FileListTest, SeveralLabels) {
  EXPECT_THAT(Rows("a.mp4 3 5\nb.mp4 1\n", {.multi_label = true}),
              ElementsAre("a.mp4=3+5", "b.mp4=1"));
  EXPECT_THAT(Rows("path,labels\na.mp4,\"[3, 5]\"\nb.mp4,\n"), ElementsAre("a.mp4=3+5", "b.mp4="));
  EXPECT_THAT(Rows("path,labels\na.mp4,run fast|jump\n"), ElementsAre("a.mp4=1+0"));
}

TEST(FileListTest, TimesAndExtraColumns) {
  const FileTable table = Must(ParseFileList(
      "path;start;end;caption\na.mp4;1,5;1:02.5;\"say \"\"hi\"\";\nthen go\"\nb.mp4;;;\n", {}));
  EXPECT_THAT(table.starts, ElementsAre(1.5, 0));
  EXPECT_THAT(table.ends, ElementsAre(62.5, INFINITY));
  EXPECT_EQ(table.extras.at(0).values[0], "say \"hi\";\nthen go");
  EXPECT_THAT(Rows("a.mp4 1 2 7\n", {.columns = {"path", "start", "end", "label"}}),
              ElementsAre("a.mp4=7"));
}

TEST(FileListTest, CellsAsPandasOrJsonWritesLists) {
  for (const char* cell : {R"("['run, fast', 'jump']")", R"("[""run, fast"",""j\u0075mp""]")",
                           R"("['run, fast' 'jump']")", R"x("('run, fast', 'jump')")x"}) {
    const std::string text = absl::StrCat("path,labels\na.mp4,", cell, "\nb.mp4,[]\n");
    EXPECT_THAT(Rows(text), ElementsAre("a.mp4=1+0", "b.mp4=")) << cell;
    EXPECT_THAT(Must(ParseFileList(text, {})).classes, ElementsAre("jump", "run, fast")) << cell;
  }
  EXPECT_THAT(Rows("path,label\na.mp4,[7]\n"), ElementsAre("a.mp4=7"));
  EXPECT_THAT(Must(ParseFileList("a.mp4,[other]\n", {})).classes, ElementsAre("[other]"));
}

TEST(FileListTest, OtherUsualNamesStandInAndStillReachMeta) {
  constexpr char kList[] = "path,Class ID,start_seconds,stop\na.mp4,3,0.5,2\n";
  const FileTable table = Must(ParseFileList(kList, {}));
  EXPECT_THAT(table.labels, ElementsAre(3));
  EXPECT_THAT(table.starts, ElementsAre(0.5));
  EXPECT_THAT(table.ends, ElementsAre(2));
  EXPECT_EQ(table.extras.at(0).values[0], "3");
  EXPECT_THAT(Rows("path,class_id,stop\na.mp4,3,n/a\n"), ElementsAre("a.mp4=3"));
  EXPECT_THAT(Rows("path,class_id,label\na.mp4,3,4\n"), ElementsAre("a.mp4=4"));
}

TEST(FileListTest, WithClassesFoldersGiveMissingLabels) {
  const ListOptions options = {.classes = {"Walk", "Run"}};
  EXPECT_THAT(Rows("Run/a.avi\ndata/Walk/b.avi\n", options),
              ElementsAre("Run/a.avi=1", "data/Walk/b.avi=0"));
  EXPECT_TRUE(Fails(ParseFileList("Run/a.avi\ntest/b.avi\n", options), kInvalid, "`columns`"));
}

TEST(FileListTest, ColumnsReplaceAHeaderOfOtherNames) {
  EXPECT_THAT(Rows("label,id,time_start,time_end\n5,clips/x,0,9\n",
                   {.columns = {"label", "path", "start", "end"}}),
              ElementsAre("clips/x=5"));
}

TEST(FileListTest, WhatIsAmbiguousOrWrongIsNamed) {
  const std::pair<std::string_view, const char*> cases[] = {
      {"a.mp4 1 2 7\n", "line 1: the row has 4 cells"},
      {"a.mp4,3\nb.mp4,cat\n", "'cat' on line 2"},
      {"clip,action\na.mp4,cat\n", "line 1: 'clip' is not a video's path"},
      {"a.mp4,\"cat\n", "never closed"},
      {"a.mp4,cat\nb.mp4,Cat.\n", "look like one"},
      {"path,start,end\na.mp4,3,2\n", "line 2: the start"},
      {"path,start\na.mp4,soon\n", "'soon' is not a time"},
      {"a.mp4,99999999999\n", "is not from 0 to"},
      {"\n\n", "no video"},
      {"label,youtube_id,time_start\nrun,x,3\n", "line 1: the header has no column called path"},
      {{"PAR1\0PAR1", 9}, "it is Parquet"},
      {"path,label\na.mp4,\"['a', 'b']\"\n", "set `multi_label`"},
      {"path,labels\na.mp4,\"[0, 1, 0]\"\n", "a 0 or 1 for each class"},
      {"a.mp4,tea\nb.mp4,caf\xE9\n", "line 2: it is not UTF-8"},
      {{"a\0.\0", 4}, "UTF-16"}};
  for (const auto& [text, message] : cases)
    EXPECT_TRUE(Fails(ParseFileList(text, {}), kInvalid, message)) << text;
}

}  // namespace
}  // namespace framefeed::test
