#include "framefeed/render/stage.h"

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "framefeed/core/data/rect_checks.h"
#include "framefeed/core/data/render_pass.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/threads/work_meter.h"
#include "framefeed/kernels/band_renderer.h"
#include "framefeed/render/recipe_parts.h"
#include "framefeed/render/scratch.h"

namespace framefeed::internal {

namespace {

// What a stage does to each frame. There may be an edit or operations, or neither.
struct StageWork {
  bool channels_last = false;
  StageEdit edit = {};
  EditedAs edited_as = EditedAs::kAnyType;
  FrameOperations operations = {};  // They need uint8 with the channels first.
};

bool StemsFromIntegers(const PixelSource& source) {
  if (source.format().dtype != DType::kFloat32) return true;
  const auto does = [](const View& input) { return StemsFromIntegers(*input.source); };
  return !source.inputs().empty() && std::ranges::all_of(source.inputs(), does);
}

// One stage's part in one pass. Each frame that is wanted is rendered from its input into the same
// memory, worked on there, and rendered into its targets, all while it is in the CPU's cache.
class StageRun {
 public:
  StageRun(const PixelSource& stage, const StageWork& work)
      : stage_(stage), work_(work), format_(stage.format()) {
    const bool in_floats = format_.has_fractions || work.edited_as == EditedAs::kFloats;
    bands_ = {.size = format_.size,
              .channels = format_.channels,
              .dtype = in_floats ? DType::kFloat32 : format_.dtype,
              .packed = work.channels_last,
              .shown_as = format_.dtype,
              .is_finite = StemsFromIntegers(stage)};
  }

  // Asks the stage's inputs for the frames that the targets need.
  absl::Status Start(PixelSource::Targets targets, RenderPass& pass) {
    const PictureForm form = {.layout = work_.channels_last ? Layout::kTHWC : Layout::kTCHW,
                              .channels = format_.channels,
                              .size = format_.size};
    FF_ASSIGN_OR_RETURN(pixels_, Memory(pass, 0, form.shape()));
    first_row_ = pixels_.data();
    for (const View& input : stage_.inputs())
      input_recipes_.emplace_back(input.recipe).dtype = bands_.dtype;
    if (!work_.operations.empty()) {
      FF_ASSIGN_OR_RETURN(spare_, Memory(pass, 1, form.shape()));
      LeaveOutUnreadPixels(targets);
    }
    for (const FrameTarget& target : targets)
      frames_.try_emplace(target.frame, *this).first->second.targets.push_back(target);

    size_t input = 0;
    int64_t first_of_input = 0;
    for (auto& [number, frame] : frames_) {
      while (number - first_of_input >= std::ssize(stage_.inputs()[input].frames))
        first_of_input += std::ssize(stage_.inputs()[input++].frames);
      const View& view = stage_.inputs()[input];
      pass.Add(*view.source, {.frame = view.frames[number - first_of_input],
                              .recipe = &input_recipes_[input],
                              .buffer = form.BufferOf(0, first_row_, bands_.dtype),
                              .sink = &frame,
                              .cache = view.cache ? view.cache.get() : frame.targets[0].cache,
                              .keeps_frame = frame.targets[0].keeps_frame});
    }
    return absl::OkStatus();
  }

 private:
  struct Frame final : FrameSink {
    explicit Frame(StageRun& run) : run(run) {}
    absl::Status Consume() override { return run.Finish(targets); }

    StageRun& run;
    std::vector<FrameTarget> targets;
  };

  absl::StatusOr<Tensor> Memory(RenderPass& pass, int number, const Shape& shape) const {
    Tensor& memory = pass.SharedMemory(stage_.depth(), number, bands_.dtype, shape);
    if (memory.size() == 0) {
      FF_ASSIGN_OR_RETURN(memory, Scratch(bands_.dtype, shape));
    }
    return memory;
  }

  // Works back from the pixels that the targets read to those that the inputs must give.
  void LeaveOutUnreadPixels(PixelSource::Targets targets) {
    Rect wanted;
    for (const FrameTarget& target : targets) {
      if (target.recipe->window.height > 0)
        wanted = Union(wanted, kernels::PixelsRead({.size = format_.size}, *target.recipe));
    }
    if (wanted.height == 0) wanted = {0, 0, 1, 1};
    regions_ = RegionsFor(work_.operations, wanted, format_.size);
    for (PixelRecipe& recipe : input_recipes_) recipe = RecipeForRows(recipe, regions_[0]);
    first_row_ =
        pixels_.data() + int64_t{regions_[0].top} * format_.size.width * ElementSize(bands_.dtype);
  }

  // Requires that the frame of these targets has just arrived in `pixels_`.
  absl::Status Finish(PixelSource::Targets targets) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    const WorkScope transforming(Work::kTransforming);
    if (work_.edit) FF_RETURN_IF_ERROR(work_.edit(pixels_, targets[0].frame));
    const kernels::Bands bands =
        BandsAt(work_.operations.empty() ? pixels_.data() : RunOperations());
    for (const FrameTarget& target : targets) {
      renderers_.try_emplace(target.recipe, bands_, *target.recipe)
          .first->second.Run(bands, target.buffer);
      FF_RETURN_IF_ERROR(target.Filled());
    }
    return absl::OkStatus();
  }

  // Returns where the result lies.
  const std::byte* RunOperations() const {
    const auto levels_of = [&](const Tensor& frame) {
      return kernels::LevelPlanes{frame.values<uint8_t>().data(), format_.size, format_.channels};
    };
    return reinterpret_cast<const std::byte*>(
        WorkFrame::Run(work_.operations, regions_, levels_of(pixels_), levels_of(spare_)).data);
  }

  kernels::Bands BandsAt(const std::byte* pixels) const {
    const int64_t row = int64_t{format_.size.width} * ElementSize(bands_.dtype);
    return {pixels, bands_.packed ? row * format_.channels : row, row * format_.size.height};
  }

  const PixelSource& stage_;
  const StageWork& work_;
  PixelFormat format_;
  kernels::BandFormat bands_;  // Of `pixels_`.
  Tensor pixels_;
  std::byte* first_row_ = nullptr;  // The first of `pixels_` that the inputs fill.
  Tensor spare_;                    // For operations that cannot work in place.
  std::vector<Rect> regions_;       // Of the operations.
  std::vector<PixelRecipe> input_recipes_;
  std::map<int64_t, Frame> frames_;
  std::map<const PixelRecipe*, kernels::BandRenderer> renderers_;
};

// A source whose frames are those of its inputs, one after another, after some work on each. It has
// at least one input, and all agree in size, channels and type.
class Stage final : public PixelSource {
 public:
  Stage(std::vector<View> views, StageWork work)
      : PixelSource(std::move(views)), work_(std::move(work)) {
    const View& first = inputs()[0];
    format_ = {first.recipe.canvas, first.source->format().channels, first.recipe.dtype};
    const bool keeps_fractions = format_.dtype == DType::kUint8 && work_.operations.empty() &&
                                 work_.edited_as != EditedAs::kOwnType;
    for (const View& input : inputs()) {
      FF_REQUIRE(input.recipe.canvas == format_.size && input.recipe.dtype == format_.dtype);
      if (keeps_fractions) format_.KeepFractionsOf(input.source->format());
    }
  }

  PixelFormat format() const override { return format_; }
  std::optional<int64_t> GroupOf(int64_t) const override { return std::nullopt; }

  const FrameOperations* operations() const override {
    return work_.operations.empty() ? nullptr : &work_.operations;
  }

  absl::Status Decode(Targets targets, RenderPass& pass) const override {
    const auto run = std::make_shared<StageRun>(*this, work_);
    pass.Hold(run);
    return run->Start(targets, pass);
  }

 private:
  StageWork work_;
  PixelFormat format_;
};

// Makes a view show a whole stage as it is.
void Show(std::vector<View> inputs, StageWork work, View& view) {
  size_t length = 0;
  for (const View& input : inputs) length += input.frames.size();
  view.source = std::make_shared<Stage>(std::move(inputs), std::move(work));
  view.recipe = PixelRecipe::Identity(view.source->frame_size(), view.source->format().dtype);
  view.frames.resize(length);
  std::iota(view.frames.begin(), view.frames.end(), 0);
}

}  // namespace

void Restage(Picture& picture, const StageEdit& edit, EditedAs as) {
  for (int64_t before = 0; View& view : picture.internal_views()) {
    StageWork work = {.channels_last = picture.layout() == Layout::kTHWC, .edited_as = as};
    if (edit)
      work.edit = [=](const Tensor& pixels, int64_t frame) { return edit(pixels, before + frame); };
    Show({view}, std::move(work), view);
    before += std::ssize(view.frames);
  }
}

void Operate(Picture& picture, const FrameOperations& operations) {
  FF_REQUIRE(picture.dtype() == DType::kUint8 &&
             (picture.channels() == 1 || picture.channels() == 3));
  if (operations.empty()) return;
  for (View& view : picture.internal_views()) {
    const FrameOperations* const earlier = view.source->operations();
    if (earlier != nullptr &&
        view.recipe == PixelRecipe::Identity(view.source->frame_size(), DType::kUint8)) {
      StageWork work = {.operations = *earlier};
      work.operations.insert(work.operations.end(), operations.begin(), operations.end());
      view.source = std::make_shared<Stage>(view.source->inputs(), std::move(work));
    } else {
      Show({view}, {.operations = operations}, view);
    }
  }
}

Picture JoinClips(std::span<const Picture> clips) {
  Picture joined = clips[0];
  for (int number = 0; View& view : joined.internal_views()) {
    std::vector<View> inputs;
    for (const Picture& clip : clips) inputs.push_back(clip.internal_views()[number]);
    Show(std::move(inputs), {}, view);
    ++number;
  }
  return joined;
}

}  // namespace framefeed::internal
