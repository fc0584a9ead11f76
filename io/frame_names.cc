#include "framefeed/io/frame_names.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "framefeed/io/list_files.h"

namespace framefeed::internal {

namespace {

constexpr std::string_view kDigits = "0123456789";

// A name, split at its last point between two digits.
struct Decimal {
  static std::optional<Decimal> In(std::string_view name) {
    // An extension such as .3fr is no fraction.
    for (size_t at = std::min(name.rfind('.'), name.size()); at-- > 1;) {
      if (name[at] != '.' || !absl::ascii_isdigit(name[at - 1]) ||
          !absl::ascii_isdigit(name[at + 1]))
        continue;
      const size_t end = std::min(name.find_first_not_of(kDigits, at + 1), name.size());
      const std::string_view head = name.substr(0, at);
      const std::string_view fraction = name.substr(at + 1, end - at - 1);
      return Decimal{name, head, fraction,
                     absl::StrCat(NaturalKey(head), "\xFF",
                                  fraction.substr(0, fraction.find_last_not_of('0') + 1), "\1",
                                  NaturalKey(name.substr(end)))};
    }
    return std::nullopt;
  }

  double seconds() const {
    return NumberOf(absl::StrCat(head.substr(head.find_last_not_of(kDigits) + 1), ".", fraction));
  }
  double counter() const { return NumberOf(fraction); }

  static double NumberOf(std::string_view digits) {
    double number = 0;
    return absl::SimpleAtod(digits, &number) ? number : 0;
  }

  std::string_view name;
  std::string_view head;
  std::string_view fraction;
  // It sorts by time among the natural keys of other names, and 1.5.png after 1.png.
  std::string key;
};

// `decimals` are in natural order.
bool CountEvenly(const std::vector<Decimal>& decimals) {
  std::multiset<double> steps;
  for (size_t i = 1; i < decimals.size(); ++i) {
    if (decimals[i].head == decimals[i - 1].head)
      steps.insert(decimals[i].counter() - decimals[i - 1].counter());
  }
  return steps.size() > 1 && *steps.begin() == *steps.rbegin();
}

// `decimals` are in the order of their times. Rounding makes the steps differ a little.
bool TickEvenly(const std::vector<Decimal>& decimals) {
  std::multiset<double> steps;
  for (size_t i = 1; i < decimals.size(); ++i)
    steps.insert(decimals[i].seconds() - decimals[i - 1].seconds());
  return steps.size() > 1 && *steps.rbegin() < 1.25 * *steps.begin();
}

// `as_counters` are in natural order.
absl::StatusOr<bool> AreTimes(const std::vector<Decimal>& as_counters) {
  std::vector<Decimal> as_times = as_counters;
  std::ranges::stable_sort(as_times, {}, &Decimal::key);
  const auto [counter, time] =
      std::ranges::mismatch(as_counters, as_times, {}, &Decimal::name, &Decimal::name);
  if (counter == as_counters.end()) return true;
  // The fractions differ in length, so nothing pads them. Then no time ends in a spare zero, and
  // no counter starts with one.
  const auto any = [&](const auto& holds) {
    return std::ranges::any_of(as_counters, holds, &Decimal::fraction);
  };
  if (any([](std::string_view digits) { return digits.size() > 1 && digits.ends_with('0'); }))
    return false;
  if (any([](std::string_view digits) { return digits.size() > 1 && digits.starts_with('0'); }))
    return true;
  const bool has_whole_seconds =
      std::ranges::count(as_counters, std::string_view("0"), &Decimal::fraction) > 1;
  const bool ticks = TickEvenly(as_times);
  const bool counts = CountEvenly(as_counters);
  if (ticks != counts) return ticks;
  if (!counts && has_whole_seconds) return true;
  return InvalidArgument("'", time->name, "' comes before '", counter->name,
                         "' if the names are times, and after it if they count frames; rename the "
                         "frames so that all have as many digits after the point");
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ListFrames(
    const std::string& folder, const std::function<bool(std::string_view)>& wanted,
    const Resources& resources) {
  FF_ASSIGN_OR_RETURN(std::vector<std::string> names,
                      ListFolder(folder, EntryKind::kFile, wanted, resources));
  std::vector<Decimal> decimals;
  for (const std::string& name : names) {
    if (const auto decimal = Decimal::In(name)) decimals.push_back(*decimal);
  }
  const auto differs = [&](const Decimal& decimal) {
    return decimal.fraction.size() != decimals[0].fraction.size();
  };
  const bool are_alike = std::ranges::none_of(decimals, differs);
  if (decimals.empty() || (are_alike && decimals.size() == names.size())) return names;
  FF_ASSIGN_OR_RETURN(const bool are_times, WithContext(AreTimes(decimals), folder));
  if (!are_times) return names;
  std::vector<std::pair<std::string, std::string>> keyed;
  for (const std::string& name : names) {
    const auto decimal = Decimal::In(name);
    keyed.emplace_back(decimal ? decimal->key : NaturalKey(name), name);
  }
  std::ranges::sort(keyed);
  for (size_t i = 0; i < names.size(); ++i) names[i] = std::move(keyed[i].second);
  return names;
}

}  // namespace framefeed::internal
