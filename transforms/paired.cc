#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "framefeed/core/config/registry.h"
#include "framefeed/transforms/base/scenes.h"
#include "framefeed/transforms/base/sequence.h"
#include "framefeed/transforms/geometry.h"
#include "framefeed/transforms/paired.pb.h"

namespace framefeed {
namespace {

// One picture of a pair, as it was before the steps.
struct Member {
  std::string key;
  Size size;
  Matrix2x3 matrix;
  int scale = 1;
};

std::string TextOf(const std::string& key, Size size) {
  return absl::StrCat("'", key, "' is ", size.width, "x", size.height);
}

// The smallest comes first.
std::vector<Member> PicturesIn(const Sample& sample) {
  std::vector<Member> members;
  for (const auto& [key, value] : sample.fields) {
    if (const auto* picture = std::get_if<Picture>(&value))
      members.push_back({key, picture->size(), picture->matrix()});
  }
  std::ranges::stable_sort(members, {}, [](const Member& member) {
    return int64_t{member.size.height} * member.size.width;
  });
  return members;
}

const Picture* PictureIn(const Sample& sample, const Member& member) {
  const auto field = sample.fields.find(member.key);
  return field == sample.fields.end() ? nullptr : std::get_if<Picture>(&field->second);
}

// What the steps have done to a picture, in the pixels of the smallest.
Matrix2x3 MoveOf(const Member& member, const Picture& now) {
  return Matrix2x3::Scale(member.scale, member.scale)
      .Then(member.matrix.Inverse())
      .Then(now.matrix())
      .Then(Matrix2x3::Scale(1.0 / member.scale, 1.0 / member.scale));
}

// A step may have been told to move only one picture, or have moved them without a Geometry.
absl::Status CheckAligned(const Member& smallest, const Member& other, const Sample& sample) {
  const Picture* const small = PictureIn(sample, smallest);
  const Picture* const large = PictureIn(sample, other);
  if (small == nullptr || large == nullptr) return absl::OkStatus();
  const Matrix2x3 a = MoveOf(smallest, *small);
  const Matrix2x3 b = MoveOf(other, *large);
  // NaN stands for an unknown move, and passes.
  const double apart = std::abs(a.xx - b.xx) + std::abs(a.xy - b.xy) + std::abs(a.x0 - b.x0) +
                       std::abs(a.yx - b.yx) + std::abs(a.yy - b.yy) + std::abs(a.y0 - b.y0);
  const bool keeps_ratio = large->size().height == int64_t{small->size().height} * other.scale &&
                           large->size().width == int64_t{small->size().width} * other.scale;
  if (keeps_ratio && !(apart > 1e-3)) return absl::OkStatus();
  return InvalidArgument("its transforms have moved '", smallest.key, "' and '", other.key,
                         "' apart; put a step that is meant for one of them outside Paired");
}

class Paired final : public Transform {
 public:
  static Registry<Transform>::Result Create(const PairedOptions& options,
                                            const Resources& resources) {
    FF_ASSIGN_OR_RETURN(auto steps, internal::SequenceOf(options.transforms(), resources));
    return std::make_shared<Paired>(std::move(steps), options.trim());
  }

  Paired(std::shared_ptr<const Transform> steps, bool trims)
      : steps_(std::move(steps)), trims_(trims) {}

  absl::Status Apply(Sample& sample, Random random) const override {
    if (internal::HasNoPicture(sample)) return steps_->Apply(sample, random);
    std::vector<Member> members = PicturesIn(sample);
    if (members.size() < 2) {
      return InvalidArgument("it needs two pictures or more, and the sample has ", members.size(),
                             "; give each as framefeed.Image or Clip");
    }
    const std::map<std::string, int> outer_scales = std::exchange(sample.picture_scales, {});
    for (Member& member : members) FF_RETURN_IF_ERROR(Measure(members[0], member, sample));
    FF_RETURN_IF_ERROR(steps_->Apply(sample, random));
    sample.picture_scales = outer_scales;
    for (const Member& member : members)
      FF_RETURN_IF_ERROR(CheckAligned(members[0], member, sample));
    return absl::OkStatus();
  }

 private:
  // Finds the member's scale, and notes it in the sample.
  absl::Status Measure(const Member& smallest, Member& member, Sample& sample) const {
    const auto [height, width] = smallest.size;
    member.scale = member.size.height / height;
    if (member.scale != member.size.width / width || member.size.height % height >= member.scale ||
        member.size.width % width >= member.scale) {
      return InvalidArgument(TextOf(smallest.key, smallest.size), " and ",
                             TextOf(member.key, member.size),
                             ", which is no whole multiple of that; resize one first");
    }
    const Size multiple = {height * member.scale, width * member.scale};
    if (multiple != member.size) {
      if (!trims_) {
        return InvalidArgument(TextOf(smallest.key, smallest.size), " and ",
                               TextOf(member.key, member.size), ", a little over ", member.scale,
                               " times that; set trim if the first was made without the second's "
                               "last rows and columns, and else resize one first");
      }
      FF_ASSIGN_OR_RETURN(Geometry geometry, Geometry::Of(sample, member.key));
      FF_RETURN_IF_ERROR(geometry.Crop({0, 0, multiple.height, multiple.width}));
    }
    sample.picture_scales[member.key] = member.scale;
    return absl::OkStatus();
  }

  std::shared_ptr<const Transform> steps_;
  bool trims_;
};

FRAMEFEED_REGISTER(Transform, "Paired", Paired, PairedOptions);

}  // namespace
}  // namespace framefeed
