#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "framefeed/core/bad_sample.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/config/registry.h"
#include "framefeed/datasets/dataset.h"
#include "framefeed/datasets/mosaic/assembly.h"
#include "framefeed/datasets/mosaic/mosaic.pb.h"
#include "framefeed/sampling/orders/neighbours.h"
#include "framefeed/transforms/base/geometric_transform.h"

namespace framefeed {
namespace {

using internal::Pin;

// Apart from the streams that datasets derive.
constexpr uint64_t kMosaicDraws = 1 << 18;
// In a Mix, a neighbour may belong to another part. Trying only a few keeps a rare part from
// joining the same few samples again and again.
constexpr int kNeighboursTried = 4;

class Mosaic final : public Dataset {
 public:
  static Registry<Dataset>::Result Create(const MosaicOptions& options,
                                          const Resources& resources) {
    FF_ASSIGN_OR_RETURN(auto inner, Registry<Dataset>::Create(options.dataset(), resources));
    FF_ASSIGN_OR_RETURN(const int nesting, internal::NestingOf(options));
    return std::make_shared<Mosaic>(options, std::move(inner), nesting);
  }

  Mosaic(const MosaicOptions& options, std::shared_ptr<const Dataset> inner, int nesting)
      : options_(options),
        inner_(std::move(inner)),
        fitted_(internal::SizeOf(options)),
        nesting_(nesting),
        summed_weights_(inner_->table().Weights()),
        buffer_(std::make_shared<internal::TileBuffer>(options.buffer(), fitted_)) {
    std::partial_sum(summed_weights_.begin(), summed_weights_.end(), summed_weights_.begin());
  }

  const Table& table() const override { return inner_->table(); }

  absl::StatusOr<Sample> Load(const Request& request) const override {
    FF_ASSIGN_OR_RETURN(Sample whole, inner_->Load(request));
    FF_ASSIGN_OR_RETURN(const std::string key, internal::OnePictureKey(whole, ""));
    const std::vector<Piece> pieces = DrawPieces(request);
    internal::MosaicAssembly assembly(key, fitted_);
    FF_RETURN_IF_ERROR(assembly.Add(whole, request.first_row + request.index, pieces[0].pin));
    for (const auto& [partner, pin] : std::span(pieces).subspan(1)) {
      const int64_t row = partner.first_row + partner.index;
      absl::StatusOr<Sample> sample = inner_->Load(partner);
      const absl::Status status =
          sample.ok() ? assembly.Add(*std::move(sample), row, pin) : sample.status();
      if (!status.ok()) return internal::BlameSample(status, row);
    }
    const internal::TileSharing sharing = {SharesTiles(request) ? buffer_ : nullptr,
                                           request.context.epoch};
    FF_RETURN_IF_ERROR(std::move(assembly).Finish(internal::FillOf(options_), sharing, whole));
    return whole;
  }

  void WillLoad(const Request& request) const override {
    for (const Piece& piece : DrawPieces(request)) inner_->WillLoad(piece.request);
  }

  absl::StatusOr<Sample> LoadEveryFrame(const Request& request) const override {
    return inner_->LoadEveryFrame(request);
  }

  absl::Status Inspect(int64_t index, Findings& findings) const override {
    return inner_->Inspect(index, findings);
  }

 private:
  struct Piece {
    Request request;
    Pin pin;
  };

  // The first is the sample that was asked for.
  std::vector<Piece> DrawPieces(const Request& request) const {
    Random random = request.frames_random.Derive(kMosaicDraws + nesting_);
    if (request.attempt > 0) random = random.Derive(request.attempt);
    if (random.Real() >= options_.p() || !request.context.IsDuring(options_.epochs()))
      return {{request, {fitted_.width, fitted_.height, 0.5, 0.5}}};
    // At least a pixel of each picture is seen.
    const auto draw_meeting = [&](int side) {
      const double place = side * random.Real(options_.center_range(0), options_.center_range(1));
      return std::clamp(static_cast<int>(place), 1, side - 1);
    };
    const int x = draw_meeting(2 * fitted_.width);
    const int y = draw_meeting(2 * fitted_.height);
    std::vector<Piece> pieces = {{request, {x, y, 1, 1}}};
    for (const Pin& pin : {Pin{x, y, 0, 1}, Pin{x, y, 1, 0}, Pin{x, y, 0, 0}}) {
      pieces.push_back({{.index = DrawPartner(request, random),
                         .random = Random(random.Bits()),
                         .context = request.context,
                         .first_row = request.first_row,
                         .neighbours = request.neighbours},
                        pin});
    }
    return pieces;
  }

  // A replacement keeps away from its neighbours, since bad files often lie together.
  bool SharesTiles(const Request& request) const {
    return request.neighbours && request.attempt == 0 && options_.buffer() > 0 &&
           options_.p() > 0 && request.context.IsDuring(options_.epochs());
  }

  int64_t DrawPartner(const Request& request, Random& random) const {
    // The order has chosen the neighbours by their weights already.
    if (SharesTiles(request) && request.neighbours->visits() > options_.buffer()) {
      for (int i = 0; i < kNeighboursTried; ++i) {
        const int64_t index =
            request.neighbours->Draw(options_.buffer(), random) - request.first_row;
        if (index >= 0 && index < table().size()) return index;
      }
    }
    if (summed_weights_.empty() || request.context.evaluation)
      return random.Integer(0, table().size() - 1);
    // The mark is above 0, so a row of weight 0 is never the first to reach it.
    const double mark = (1 - random.Real()) * summed_weights_.back();
    return std::ranges::lower_bound(summed_weights_, mark) - summed_weights_.begin();
  }

  MosaicOptions options_;
  std::shared_ptr<const Dataset> inner_;
  Size fitted_;
  int nesting_;
  std::vector<double> summed_weights_;  // Of each row and those before it, if rows have weights.
  std::shared_ptr<const internal::TileBuffer> buffer_;
};

FRAMEFEED_REGISTER(Dataset, "Mosaic", Mosaic, MosaicOptions);

}  // namespace
}  // namespace framefeed
