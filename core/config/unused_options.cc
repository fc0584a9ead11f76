#include "framefeed/core/config/unused_options.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/precondition.h"
#include "framefeed/core/warnings.h"
#include "google/protobuf/text_format.h"

namespace framefeed::internal {
namespace {

using ::google::protobuf::FieldDescriptor;
using ::google::protobuf::Message;

// Of a singular field with index -1, which gives its default if it is not set.
std::string TextOf(const Message& options, const FieldDescriptor* field, int index = -1) {
  std::string text;
  google::protobuf::TextFormat::PrintFieldValueToString(options, field, index, &text);
  return text;
}

// Templates spell out every default, so a key that has its default does not count as set.
bool IsSet(const Message& options, const FieldDescriptor* field) {
  const google::protobuf::Reflection& reflection = *options.GetReflection();
  if (field->is_repeated()) {
    const auto& defaults = RuleOf(*field).defaults();
    const int count = reflection.FieldSize(options, field);
    for (int i = 0; i < count; ++i) {
      if (count != defaults.size() || TextOf(options, field, i) != absl::StrCat(defaults[i]))
        return true;
    }
    return false;
  }
  if (!reflection.HasField(options, field)) return false;
  const Message& unset = *reflection.GetMessageFactory()->GetPrototype(options.GetDescriptor());
  return !field->has_default_value() || TextOf(options, field) != TextOf(unset, field);
}

bool Holds(std::string_view need, const Message& options) {
  const std::vector<std::string_view> choices = absl::StrSplit(need, " or ");
  return std::ranges::any_of(choices, [&](std::string_view choice) {
    const auto [key, value] = std::pair<std::string, std::string>(absl::StrSplit(choice, ": "));
    const FieldDescriptor* field = options.GetDescriptor()->FindFieldByName(key);
    FF_REQUIRE(field != nullptr);
    return value.empty() ? IsSet(options, field)
                         : absl::EqualsIgnoreCase(TextOf(options, field), value);
  });
}

}  // namespace

void WarnOfUnusedOption(std::string_view owner, std::string_view key, std::string_view why) {
  Warn(
      {.kind = Warning::Kind::kUnused,
       .message = absl::StrCat(owner, owner.empty() ? "" : ": ", "'", key, "' has no effect ", why),
       .remedy = "leave it out, or change the other keys"});
}

void WarnOfUnusedOptions(std::string_view owner, const Message& options) {
  for (int i = 0; i < options.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = options.GetDescriptor()->field(i);
    for (const std::string& need : RuleOf(*field).needs()) {
      if (IsSet(options, field) && !Holds(need, options))
        WarnOfUnusedOption(owner, field->name(), "without " + need);
    }
  }
}

}  // namespace framefeed::internal
