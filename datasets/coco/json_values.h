#pragma once

#include <cmath>
#include <stdexcept>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "simdjson.h"
// JSON values as the tools that export annotations really write them. These throw, as simdjson
// does: a std::invalid_argument for a value of the wrong kind.

namespace framefeed::internal::json {

using Value = simdjson::ondemand::value;
using Type = simdjson::ondemand::json_type;

template <typename... Parts>
[[noreturn]] void Refuse(const Parts&... parts) {
  throw std::invalid_argument(absl::StrCat(parts...));
}

inline std::string_view Token(Value& value) {
  return absl::StripAsciiWhitespace(value.raw_json_token()).substr(0, 40);
}

// Also for an empty string, and for the NaN that Python writes.
inline bool IsBlank(Value& value) {
  const char first = value.raw_json_token()[0];
  return (first == 'n' || first == 'N' || first == '"') &&
         (Token(value) == "null" || Token(value) == "NaN" || Token(value) == "\"\"");
}

// Also from a string.
inline double Number(Value& value) {
  double number = 0;
  if (value.get_double().get(number) == simdjson::SUCCESS) return number;
  const std::string_view token = Token(value);
  std::string_view text;
  if (value.get_string().get(text) != simdjson::SUCCESS || !absl::SimpleAtod(text, &number) ||
      !std::isfinite(number)) {
    Refuse(token, " is not a number");
  }
  return number;
}

inline int32_t Count(Value& value) {
  const double number = Number(value);
  if (number < 0 || number > INT32_MAX || number != std::floor(number))
    Refuse(number, " is not a whole number from 0 to ", INT32_MAX);
  return static_cast<int32_t>(number);
}

inline bool Flag(Value& value) {
  bool flag = false;
  if (absl::SimpleAtob(absl::StripSuffix(absl::StripPrefix(Token(value), "\""), "\""), &flag))
    return flag;
  return Number(value) != 0;
}

// A string, or a number in its plain form.
inline std::string Text(Value& value) {
  if (value.type() == Type::string) return std::string(value.get_string().value());
  const std::string_view token = Token(value);
  if (value.type() != Type::number) Refuse(token, " is neither text nor a number");
  if (token.find_first_of(".eE") == token.npos) return std::string(token);
  const double number = Number(value);
  return number == std::floor(number) && std::abs(number) < 0x1p53
             ? absl::StrCat(static_cast<int64_t>(number))
             : std::string(token);
}

template <typename Visit>
void ForEachItem(Value& list, Visit visit) {
  if (list.type() != Type::array) Refuse("expected a list, not ", Token(list));
  for (Value item : list.get_array()) visit(item);
}

// Passes over blank values.
template <typename Visit>
void ForEachMember(Value& object, Visit visit) {
  if (object.type() != Type::object) Refuse("expected keys with values, not ", Token(object));
  for (simdjson::ondemand::field member : object.get_object()) {
    const std::string_view key = member.escaped_key();
    if (!IsBlank(member.value())) visit(key, member.value());
  }
}

}  // namespace framefeed::internal::json
