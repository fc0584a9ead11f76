#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/data/rect_checks.h"
#include "framefeed/datasets/catalog.h"
#include "framefeed/datasets/mosaic/collage.h"
#include "framefeed/datasets/mosaic/mosaic.pb.h"
#include "framefeed/sampling/epoch_range.h"
#include "framefeed/transforms/annotations.h"
#include "framefeed/transforms/geometric_transform.h"
#include "framefeed/transforms/joining.h"

namespace framefeed {
namespace {

using internal::Catalog;

// Apart from the streams that datasets derive.
constexpr uint64_t kMosaicDraws = 1 << 18;

// A point of the canvas, and how much of a picture lies to the left of it and above it.
struct Pin {
  int x;
  int y;
  double share_left;
  double share_above;
};

// The samples of a mosaic, each cut to what is seen of it, and where they lie on the canvas.
struct Pieces {
  std::vector<Sample> samples;
  std::vector<Rect> places;
};

// Masks without a box for each of their frames show labels, and are pasted as the picture is.
Masks* LabelMapIn(Sample& sample, const std::string& key) {
  for (const auto& [name, value] : sample.fields) {
    const auto* const boxes = std::get_if<Boxes>(&value);
    if (boxes != nullptr && std::ranges::count(boxes->per_box_keys, key) > 0) return nullptr;
  }
  const auto field = sample.fields.find(key);
  return field == sample.fields.end() ? nullptr : std::get_if<Masks>(&field->second);
}

class Mosaic final : public Dataset, public Catalog {
 public:
  static Registry<Dataset>::Result Create(const MosaicOptions& options) {
    FF_ASSIGN_OR_RETURN(auto inner, Registry<Dataset>::Create(options.dataset()));
    return std::make_shared<Mosaic>(options, std::move(inner));
  }

  Mosaic(const MosaicOptions& options, std::shared_ptr<const Dataset> inner)
      : options_(options),
        inner_(std::move(inner)),
        fitted_(internal::SizeOf(options)),
        canvas_{2 * fitted_.height, 2 * fitted_.width} {}

  int64_t size() const override { return inner_->size(); }
  std::string NameOf(int64_t index) const override { return inner_->NameOf(index); }
  std::vector<std::string> classes() const override { return inner_->classes(); }
  std::vector<std::string> category_ids() const override { return inner_->category_ids(); }
  bool wants_padding() const override { return inner_->wants_padding(); }
  absl::Status Inspect(int64_t index, Findings& findings) const override {
    return inner_->Inspect(index, findings);
  }

  absl::StatusOr<std::vector<int64_t>> Labels() const override {
    return Catalog::Of(*inner_).Labels();
  }
  std::vector<double> Weights() const override { return Catalog::Of(*inner_).Weights(); }
  absl::StatusOr<std::vector<double>> NumbersIn(const std::string& column) const override {
    return Catalog::Of(*inner_).NumbersIn(column);
  }

  absl::StatusOr<Sample> Get(int64_t index, Random random) const override {
    return Fulfil({.index = index, .random = random}, [](Sample&) { return absl::OkStatus(); });
  }

  absl::StatusOr<Sample> Fulfil(const Request& request, const Steps& steps) const override {
    return inner_->Fulfil(request, [&](Sample& sample) -> absl::Status {
      FF_ASSIGN_OR_RETURN(const std::string key, internal::OnePictureKey(sample, ""));
      FF_ASSIGN_OR_RETURN(Pieces pieces, DrawPieces(sample, key, request));
      FF_RETURN_IF_ERROR(Assemble(std::move(pieces), key, sample));
      return steps(sample);
    });
  }

 private:
  absl::StatusOr<Pieces> DrawPieces(const Sample& first, const std::string& key,
                                    const Request& request) const {
    Random random = request.frames_random.Derive(kMosaicDraws);
    Pieces pieces;
    if (random.Real() >= options_.p() || !internal::IsDuring(options_.epochs())) {
      FF_RETURN_IF_ERROR(Add(first, key, {fitted_.width, fitted_.height, 0.5, 0.5}, pieces));
      return pieces;
    }
    // At least a pixel of each picture is seen.
    const auto draw_meeting = [&](int side) {
      const double place = side * random.Real(options_.center_range(0), options_.center_range(1));
      return std::clamp(static_cast<int>(place), 1, side - 1);
    };
    const int x = draw_meeting(canvas_.width);
    const int y = draw_meeting(canvas_.height);
    FF_RETURN_IF_ERROR(Add(first, key, {x, y, 1, 1}, pieces));
    for (const Pin& pin : {Pin{x, y, 0, 1}, Pin{x, y, 1, 0}, Pin{x, y, 0, 0}}) {
      const Request other = {.index = random.Integer(0, size() - 1),
                             .random = Random(random.Bits()),
                             .bucket = request.bucket};
      // It is taken before its dataset finishes it, as by normalising.
      const auto take = [&](Sample& sample) { return Add(sample, key, pin, pieces); };
      FF_RETURN_IF_ERROR(WithContext(inner_->Fulfil(other, take).status(), NameOf(other.index)));
    }
    return pieces;
  }

  absl::Status Add(Sample sample, const std::string& key, const Pin& pin, Pieces& pieces) const {
    FF_ASSIGN_OR_RETURN(Geometry geometry, Geometry::Of(sample, key));
    const Size loaded = geometry.size();
    const double factor = std::min(static_cast<double>(fitted_.height) / loaded.height,
                                   static_cast<double>(fitted_.width) / loaded.width);
    const auto scaled = [&](int side) {
      return std::max(static_cast<int>(std::lround(side * factor)), 1);
    };
    const int height = scaled(loaded.height);
    const int width = scaled(loaded.width);
    const int top = pin.y - static_cast<int>(height * pin.share_above);
    const int left = pin.x - static_cast<int>(width * pin.share_left);
    const Rect seen = internal::Overlap({top, left, height, width}, internal::Whole(canvas_));
    FF_RETURN_IF_ERROR(geometry.Resize({height, width}));
    FF_RETURN_IF_ERROR(geometry.Crop({seen.top - top, seen.left - left, seen.height, seen.width}));
    pieces.samples.push_back(std::move(sample));
    pieces.places.push_back(seen);
    return absl::OkStatus();
  }

  absl::Status Assemble(Pieces pieces, const std::string& key, Sample& whole) const {
    FF_ASSIGN_OR_RETURN(whole.fields[key], Paste(pieces, key, internal::FillOf(options_)));
    std::vector<std::string> with_rows;
    for (const std::string& follower : internal::KeysThatFollow(key, whole.fields)) {
      if (Masks* const labels = LabelMapIn(whole, follower)) {
        FF_ASSIGN_OR_RETURN(labels->pixels,
                            Paste(pieces, follower, {static_cast<float>(labels->fill)}));
      } else {
        with_rows.push_back(follower);
      }
    }
    // Padding takes each piece's annotations to their places on the canvas.
    for (size_t i = 0; i < pieces.samples.size(); ++i) {
      const auto [top, left, height, width] = pieces.places[i];
      FF_ASSIGN_OR_RETURN(Geometry geometry, Geometry::Of(pieces.samples[i], key));
      FF_RETURN_IF_ERROR(
          geometry.Pad(top, left, canvas_.height - top - height, canvas_.width - left - width));
    }
    for (const std::string& follower : with_rows) {
      FF_ASSIGN_OR_RETURN(whole.fields[follower], internal::JoinField(follower, pieces.samples));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Picture> Paste(Pieces& pieces, const std::string& key,
                                const ChannelValues& fill) const {
    std::vector<internal::Tile> tiles;
    for (size_t i = 0; i < pieces.samples.size(); ++i) {
      const Masks* const labels = LabelMapIn(pieces.samples[i], key);
      const Picture* const picture =
          labels ? &labels->pixels : std::get_if<Picture>(&pieces.samples[i].fields[key]);
      if (picture == nullptr)
        return InvalidArgument("a sample of the mosaic has no pixels in '", key, "'");
      tiles.push_back({*picture, pieces.places[i].top, pieces.places[i].left});
    }
    return WithContext(internal::Collage(std::move(tiles), canvas_, fill), key);
  }

  MosaicOptions options_;
  std::shared_ptr<const Dataset> inner_;
  Size fitted_;
  Size canvas_;
};

FRAMEFEED_REGISTER(Dataset, "Mosaic", Mosaic, MosaicOptions);

}  // namespace
}  // namespace framefeed
