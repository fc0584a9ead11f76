#include "framefeed/tools/command/pack/config_yaml.h"

#include <filesystem>

#include "framefeed/core/config/registry.h"
#include "framefeed/pipeline/config_file.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::test {
namespace {

void ExpectItReadsBack(const std::string& text) {
  const LoaderConfig config = Must(ParseLoaderConfig(text));
  const std::string yaml = Must(command::YamlOf(config));
  EXPECT_EQ(Must(ParseLoaderConfig(yaml)).SerializeAsString(), config.SerializeAsString()) << yaml;
}

TEST(ConfigYamlTest, EveryRecipeReadsBack) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator("examples/recipes")) {
    if (entry.path().extension() != ".yaml") continue;
    SCOPED_TRACE(entry.path());
    ExpectItReadsBack(Contents(entry.path()));
    ++count;
  }
  EXPECT_GT(count, 10);
}

TEST(ConfigYamlTest, OddValuesReadBack) {
  Registry<Transform>::Add<FreeFormOptions>(
      "Own", [](const FreeFormOptions&) -> Registry<Transform>::Result { return nullptr; });
  ExpectItReadsBack(R"(
dataset:
  name: VideoClips
  list: "a: #b\n\"é\".csv"
  columns: {"null": meta, "~": meta}
  audio: {}
  frame_folder_fps: 29.970029970029973
  sampler: {name: Uniform, num_frames: 2}
seed: 18446744073709551615
transforms:
  - {name: Normalize, mean: [1e-9, 0.1, 3], std: 0.3}
  - {name: LoadPILImageFromFile, file_keys: []}
  - Own
  - {name: Own, a: [1, 2.5, "3"], b: {c: null}}
)");
}

}  // namespace
}  // namespace framefeed::test
