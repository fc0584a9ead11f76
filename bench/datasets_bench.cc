#include <cmath>
#include <string>

#include "absl/strings/str_format.h"
#include "framefeed/bench/inputs.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/core/text.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/table/listing/file_list.h"
#include "framefeed/tests/support/scratch.h"

namespace framefeed::bench {
namespace {

// Gets one sample, and renders its pictures and masks.
void Get(benchmark::State& state, const std::string& options) {
  const auto dataset = Registry<Dataset>::Parse("{" + options + "}").value();
  const BufferPool pool(2);
  uint64_t seed = 0;
  int64_t bytes = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    Sample sample = dataset->Load({.index = 0, .random = Random(seed++)}).value();
    if (sample.final_step) Check(sample.final_step(sample));
    bytes = 0;
    for (const auto& [key, value] : sample.fields) {
      const auto* masks = std::get_if<Masks>(&value);
      if (const auto* picture = masks ? &masks->pixels : std::get_if<Picture>(&value))
        bytes += picture->Render(&pool).value().bytes();
    }
  }
  Report(state, 1, bytes);
}

// Seven round objects on each image, as COCO has on average.
std::string CocoText(int64_t images) {
  std::string polygon;
  for (int k = 0; k < 32; ++k)
    absl::StrAppendFormat(&polygon, "%s%.2f, %.2f", k ? ", " : "", 250 + 80 * std::cos(k / 5.1),
                          180 + 80 * std::sin(k / 5.1));
  std::string text = R"({"categories": [{"id": 1, "name": "ball"}], "images": [)";
  for (int64_t i = 0; i < images; ++i) {
    absl::StrAppend(&text, i ? ", " : "", R"({"height": 375, "width": 500, "file_name": )",
                    JsonString(InputImage("jpg")), R"(, "id": )", i, "}");
  }
  text += R"(], "annotations": [)";
  for (int64_t i = 0; i < 7 * images; ++i) {
    absl::StrAppend(&text, i ? ", " : "",
                    R"({"category_id": 1, "bbox": [170, 100, 160, 160], "segmentation": [[)",
                    polygon, R"(]], "image_id": )", i % images, "}");
  }
  return text + "]}";
}

constexpr char kSampler[] = "sampler: {name: Strided, num_frames: 16, stride: 4}, root: ";

BENCHMARK_CAPTURE(Get, VideoClips,
                  absl::StrCat("name: VideoClips, ", kSampler, JsonString(InputFolder(256, 1))));
BENCHMARK_CAPTURE(Get, Images, "name: Images, root: " + JsonString(InputFrames(1) + "/JPEGImages"));
BENCHMARK_CAPTURE(Get, Mix,
                  "name: Mix, parts: [{dataset: {name: Images, root: " +
                      JsonString(InputFrames(1) + "/JPEGImages") + "}}]");
BENCHMARK_CAPTURE(Get, Mosaic,
                  "name: Mosaic, size: 640, dataset: {name: Images, root: " +
                      JsonString(InputFrames(1) + "/JPEGImages") + "}");
BENCHMARK_CAPTURE(Get, Segmentation,
                  absl::StrCat("name: Segmentation, images: ",
                               JsonString(InputFrames(1) + "/JPEGImages"),
                               ", masks: ", JsonString(InputFrames(1) + "/Annotations")));
BENCHMARK_CAPTURE(Get, VosFrame, "name: Vos, root: " + JsonString(InputFrames(1)));
BENCHMARK_CAPTURE(Get, VosClip, absl::StrCat("name: Vos, ", kSampler, JsonString(InputFrames(64))));
BENCHMARK_CAPTURE(
    Get, Coco,
    "name: Coco, scales: [1333, 800], size_divisor: 32, mean: 120, std: 58, annotations: " +
        JsonString(test::WriteScratch("one.json", CocoText(1))));

void OpenCoco(benchmark::State& state) {
  const std::string text = CocoText(state.range(0));
  const std::string config =
      "{name: Coco, annotations: " + JsonString(test::WriteScratch("many.json", text)) + "}";
  for ([[maybe_unused]] const auto iteration : state)
    Check(Registry<Dataset>::Parse(config).status());
  Report(state, 7 * state.range(0), std::ssize(text));
}

BENCHMARK(OpenCoco)->Arg(500)->Arg(5000);

// A data.yaml for one image, which has seven boxes.
std::string YoloData() {
  std::string rows;
  for (int i = 1; i <= 7; ++i) absl::StrAppend(&rows, "0 0.5 0.5 0.3 0.", i, "\n");
  test::WriteScratch("yolo/labels/a.txt", rows);
  test::WriteScratch("yolo/images/a.jpg", test::Contents(InputImage("jpg")));
  return test::WriteScratch("yolo/data.yaml", "{train: images, names: [ball]}");
}

BENCHMARK_CAPTURE(Get, Yolo, "name: Yolo, data: " + JsonString(YoloData()));

void ParseList(benchmark::State& state) {
  std::string text = "path,label\n";
  for (int64_t i = 0; i < state.range(0); ++i)
    absl::StrAppend(&text, "train/part", i % 97, "/", i, ".mp4,", i % 400, "\n");
  for ([[maybe_unused]] const auto iteration : state)
    Check(internal::ParseFileList(text, {}).status());
  Report(state, state.range(0), std::ssize(text));
}

BENCHMARK(ParseList)->Arg(100'000);

void ParseJsonLines(benchmark::State& state) {
  std::string text;
  for (int64_t i = 0; i < state.range(0); ++i)
    absl::StrAppend(&text, R"({"path": "train/part)", i % 97, "/", i, R"(.mp4", "label": )",
                    i % 400, "}\n");
  for ([[maybe_unused]] const auto iteration : state)
    Check(internal::ParseFileList(text, {}).status());
  Report(state, state.range(0), std::ssize(text));
}

BENCHMARK(ParseJsonLines)->Arg(100'000);

}  // namespace
}  // namespace framefeed::bench
