#include "framefeed/core/config/config_template.h"
#include "framefeed/core/config/python_classes.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/loader/loader.h"
#include "framefeed/sampling/frame_sampler.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/tests/support/ffmpeg_command.h"
#include "framefeed/transforms/resize.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::test {
namespace {

TEST(ConfigTest, VersionOneOpensInEverySyntaxWithPathsFromItsFolder) {
  MakeClip("stored/videos/a.mp4", 70);
  std::vector<std::string> videos;
  for (const std::string name : {"config_v1.yaml", "config_v1.json", "config_v1.textproto"}) {
    const LoaderConfig config =
        Must(ReadLoaderConfig(WriteScratch("stored/" + name, Contents("tests/formats/" + name))));
    EXPECT_EQ(config.on_error(), LoaderConfig::REPLACE);
    const Tensor video =
        Must(Must(Loader::Create(config)).StartEpoch()->Next())->tensors.at("video");
    EXPECT_THAT(video.shape(), ElementsAre(1, 3, 16, 224, 224));
    videos.emplace_back(BytesOf(video));
    EXPECT_TRUE(videos.back() == videos[0]) << name;
  }
}

constexpr char kDataset[] =
    "dataset: {name: VideoClips, root: x, sampler: {name: Uniform, num_frames: 2}}\n";

absl::StatusOr<LoaderConfig> With(std::string_view rest) {
  return ParseLoaderConfig(absl::StrCat(kDataset, rest));
}

TEST(ConfigTest, SpellingsOfOneThing) {
  const std::string plain =
      Must(With("transforms: [{name: Resize, size: [8]}]\nshuffle: true\nbatch_size: 10"))
          .SerializeAsString();
  for (const char* other :
       {"TRANSFORMS: {NAME: Resize, SIZE: 8}\rShuffle: yes\r\nbatch_size: 1e1\r\nseed: null",
        "transforms: [{<<: {name: Resize, size: 4}, size: '8'}]\nshuffle: On\nbatch_size: 10.0"}) {
    EXPECT_EQ(Must(With(other)).SerializeAsString(), plain) << other;
  }
}

TEST(ConfigTest, MistakesGetTheirPlaceAndTheNearestName) {
  const std::pair<const char*, const char*> cases[] = {
      {"batchsize: 2", "line 2: unknown key 'batchsize'; did you mean 'batch_size'?"},
      {"transforms:\n- Resise",
       "line 3, transforms[0]: unknown transform 'Resise'; did you mean 'Resize'?"},
      {"transforms: [{name: Resize, sise: 2}]",
       "transforms[0]: unknown key 'sise'; did you mean 'size'?"},
      {"transforms: [RandomCrop]", "transforms[0] (RandomCrop): 'size' is required"},
      {"on_error: ignore", "choose from fail, replace, skip"},
      {"batch_size: 2.5", "'2.5' is not a whole number"},
      {"batch_size: 0", "'batch_size' must be at least 1"},
      {"repeats:\n\tcount: 2", "line 3: a tab indents it"},
      {"repeats:\n  count: 2\n\tspread: true", "line 4: a tab indents it"},
      {"seed: 1\nSEED: 2", "line 3: 'SEED' is given twice"},
      {"version: 2", "'version' must be at most 1"},
      {"transforms: [", "not valid YAML"}};
  for (const auto& [text, message] : cases) EXPECT_TRUE(Fails(With(text), kInvalid, message));
  EXPECT_TRUE(Fails(ReadLoaderConfig(WriteScratch("bad.txtpb", "\nbatchsize: 2")), kInvalid,
                    "bad.txtpb: line 2"));
}

TEST(ConfigTest, Limits) {
  EXPECT_TRUE(Fails(With("transforms: " + std::string(40, '[') + std::string(40, ']')), kLimit,
                    "nests deeper"));
  EXPECT_TRUE(Fails(With("transforms: &a [*a]"), kLimit, "nests deeper"));
  std::string doubling = "a0: &a0 [1, 1]\n";
  for (int i = 1; i < 28; ++i)
    absl::StrAppend(&doubling, "a", i, ": &a", i, " [*a", i - 1, ", *a", i - 1, "]\n");
  EXPECT_TRUE(Fails(With(doubling), kLimit, "values"));
  EXPECT_TRUE(Fails(With(std::string(5 << 20, ' ')), kLimit, "4 MiB"));
}

TEST(ConfigTest, EveryTemplateIsValidAndCommented) {
  EXPECT_TRUE(ParseLoaderConfig(ConfigTemplate(LoaderConfig())).ok());
  for (const std::string& name : Registry<Transform>::Names())
    Must(Registry<Transform>::Parse(Must(ComponentTemplate(name))));
  for (const std::string& name : Registry<FrameSampler>::Names())
    Must(Registry<FrameSampler>::Parse(Must(ComponentTemplate(name))));
  for (const std::string& name : Registry<Dataset>::Names()) {
    EXPECT_TRUE(Fails(Registry<Dataset>::Parse(Must(ComponentTemplate(name))), kNotFound, name));
  }
  EXPECT_THAT(Must(ComponentTemplate("RandomHorizontalFlip")),
              HasSubstr("# The probability.\np: 0.5\n"));
  EXPECT_THAT(Must(ComponentTemplate("RandomResizedCrop")), HasSubstr("\nscale: [0.08, 1]\n"));
}

constexpr char kStale[] = "Run tools/bazel run //tools:generate";

TEST(ConfigTest, TheReferencePageIsCurrent) {
  EXPECT_EQ(Contents("docs/reference.md"), Must(ReferencePage(LoaderConfig()))) << kStale;
}

TEST(ConfigTest, ThePythonClassesAreCurrent) {
  const std::map<std::string, std::string> modules = Must(PythonModules(LoaderConfig()));
  EXPECT_EQ(modules.size(), 6);
  for (const auto& [path, text] : modules) EXPECT_EQ(Contents(path), text) << kStale;
}

TEST(ConfigTest, AnAliasIsANameWithOtherDefaults) {
  Registry<Transform>::Add<ResizeOptions>(
      "Thumbnail",
      [](const ResizeOptions& options) { return Registry<Transform>::Create(options); },
      "{size: 8, antialias: false}");
  ResizeOptions options;
  ASSERT_TRUE(
      Must(With("transforms: {name: Thumbnail, size: 4}")).transforms(0).UnpackTo(&options));
  EXPECT_THAT(options.size(), ElementsAre(4));
  EXPECT_FALSE(options.antialias());
  EXPECT_THAT(Must(ComponentTemplate("Thumbnail")), HasSubstr("\nsize: [8]\n"));
}

}  // namespace
}  // namespace framefeed::test
