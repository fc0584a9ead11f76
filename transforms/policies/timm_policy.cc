#include "framefeed/transforms/policies/timm_policy.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/distributions.h"
#include "framefeed/transforms/base/warping.h"
#include "framefeed/transforms/color/operations.h"

namespace framefeed::internal {

namespace {

struct Settings {
  double magnitude = 10;
  double steps = 2;
  double probability = 0.5;
  double deviation = 0;
  double largest = 10;
  double increasing = 0;
};

struct Key {
  std::string_view name;
  double Settings::* value;
  double most;
  bool is_whole;
};

constexpr Key kKeys[] = {
    {"m", &Settings::magnitude, 100, false},  {"n", &Settings::steps, 100, true},
    {"p", &Settings::probability, 1, false},  {"mstd", &Settings::deviation, 1e6, false},
    {"mmax", &Settings::largest, 100, false}, {"inc", &Settings::increasing, 1, true}};

// A part is a key followed by its number.
absl::Status Read(std::string_view part, Settings& settings) {
  const std::string_view name = part.substr(0, part.find_first_of("0123456789"));
  const Key* const key = std::ranges::find(kKeys, name, &Key::name);
  if (key == std::end(kKeys))
    return InvalidArgument("the policy's part '", part,
                           "' is not one of m, n, p, mstd, mmax and inc with a number");
  double& value = settings.*key->value;
  if (absl::SimpleAtod(part.substr(name.size()), &value) && value <= key->most &&
      (!key->is_whole || value == std::floor(value)))
    return absl::OkStatus();
  return InvalidArgument("the policy's ", name, " must be a ", key->is_whole ? "whole " : "",
                         "number up to ", key->most, ", not '", part.substr(name.size()), "'");
}

// It is 1 at a magnitude of 10.
double DrawStrength(const Settings& settings, Random& random) {
  const bool is_uniform = settings.deviation > 100;
  const double magnitude = is_uniform
                               ? random.Real(0, settings.magnitude)
                               : settings.magnitude + settings.deviation * DrawNormal(random);
  return std::clamp(magnitude, 0.0, settings.largest > 0 ? settings.largest : 10) / 10;
}

// Without `increasing`, posterising and solarising grow weaker with the strength, and blends pass
// through no change.
PolicyStep DrawStep(double strength, bool increasing, Size size, Filter filter, Random& random) {
  const double amount = WithRandomSign(strength, random);
  const double factor = increasing ? std::max(0.1, 1 + 0.9 * amount) : 0.1 + 1.8 * strength;
  const auto steps_of = [&](int count) { return static_cast<int>(strength * count); };
  const auto warp = [&](const Matrix2x3& map) { return PolicyWarp{map, filter}; };
  switch (random.Integer(0, 14)) {
    case 0:
      return color::Autocontrast();
    case 1:
      return color::Equalize();
    case 2:
      return color::Invert();
    case 3:
      return color::Posterize(std::clamp(increasing ? 4 - steps_of(4) : steps_of(4), 0, 8));
    case 4:
      return color::Solarize(increasing ? 256 - steps_of(256) : steps_of(256));
    case 5:
      return color::SolarizeAdd(std::min(steps_of(110), 128), /*threshold=*/128);
    case 6:
      return color::Saturation(factor);
    case 7:
      return color::Contrast(factor);
    case 8:
      return color::Brightness(factor);
    case 9:
      return color::Sharpness(factor);
    case 10:
      return warp(Centred(Rotation(30 * amount), size));
    case 11:
      return warp({.xy = 0.3 * amount});
    case 12:
      return warp({.yx = 0.3 * amount});
    case 13:
      return warp({.x0 = 0.45 * amount * size.width});
    default:
      return warp({.y0 = 0.45 * amount * size.height});
  }
}

}  // namespace

absl::StatusOr<Policy> TimmPolicy(std::string_view text, std::optional<Filter> filter) {
  const std::vector<std::string_view> parts = absl::StrSplit(text, '-');
  if (parts[0] != "rand")
    return InvalidArgument("the policy must start with 'rand', as rand-m9-mstd0.5-inc1 does");
  Settings settings;
  for (const std::string_view part : std::span(parts).subspan(1))
    FF_RETURN_IF_ERROR(Read(part, settings));

  return [settings, filter](Size size, Random& random) {
    std::vector<PolicyStep> steps;
    for (int i = 0; i < settings.steps; ++i) {
      if (random.Real() >= settings.probability) continue;
      const double strength = DrawStrength(settings, random);
      const Filter drawn_filter = random.Real() < 0.5 ? Filter::kLinear : Filter::kCubic;
      steps.push_back(
          DrawStep(strength, settings.increasing > 0, size, filter.value_or(drawn_filter), random));
    }
    return steps;
  };
}

}  // namespace framefeed::internal
