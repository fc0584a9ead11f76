#include "framefeed/table/arrow/arrow_column.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/table/arrow/value_text.h"

namespace framefeed::internal {
namespace {

using Cell = ArrowColumn::Cell;

// Every type has its values, offsets or views in the second buffer.
const char* AddressOf(Cell cell, int64_t width) {
  return static_cast<const char*>(cell.array->buffers[1]) + (cell.array->offset + cell.row) * width;
}

template <typename Number>
Number Load(const char* address) {
  Number number;
  std::memcpy(&number, address, sizeof(number));
  return number;
}

bool BitOf(Cell cell, int buffer) {
  const int64_t bit = cell.array->offset + cell.row;
  return (static_cast<const uint8_t*>(cell.array->buffers[buffer])[bit / 8] >> bit % 8 & 1) != 0;
}

double FromHalf(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  double size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -size : size;
}

// A view holds a short value itself, and otherwise says in which buffer it lies.
std::string_view ViewedBytes(Cell cell) {
  constexpr int kLongestInline = 12;
  const char* const view = AddressOf(cell, 16);
  const auto size = Load<uint32_t>(view);
  if (size <= kLongestInline) return {view + 4, size};
  const void* const buffer = cell.array->buffers[2 + Load<int32_t>(view + 8)];
  return {static_cast<const char*>(buffer) + Load<int32_t>(view + 12), size};
}

}  // namespace

absl::StatusOr<ArrowColumn> ArrowColumn::Of(const ArrowSchema& schema) {
  ArrowColumn column;
  if (schema.name != nullptr) column.name_ = schema.name;
  if (!column.ParseFormat(schema.format))
    return InvalidArgument("the column '", column.name_, "' has Arrow's type ", schema.format,
                           ", which a list cannot have; leave it out");
  for (int64_t i = 0; i < schema.n_children; ++i) {
    FF_ASSIGN_OR_RETURN(column.children_.emplace_back(), Of(*schema.children[i]));
  }
  if (schema.dictionary != nullptr) {
    column.type_ = Type::kDictionary;
    FF_ASSIGN_OR_RETURN(column.children_.emplace_back(), Of(*schema.dictionary));
  }
  return column;
}

bool ArrowColumn::ParseFormat(std::string_view format) {
  struct Plain {
    std::string_view format;
    Type type;
    int width = 0;
  };
  using enum Type;
  // A map is a list of structs.
  constexpr Plain kPlain[] = {
      {"n", kNull},      {"b", kFlag},        {"c", kSigned, 1}, {"C", kUnsigned, 1},
      {"s", kSigned, 2}, {"S", kUnsigned, 2}, {"i", kSigned, 4}, {"I", kUnsigned, 4},
      {"l", kSigned, 8}, {"L", kUnsigned, 8}, {"e", kReal, 2},   {"f", kReal, 4},
      {"g", kReal, 8},   {"z", kBytes, 4},    {"Z", kBytes, 8},  {"u", kBytes, 4},
      {"U", kBytes, 8},  {"vz", kByteView},   {"vu", kByteView}, {"+l", kList, 4},
      {"+L", kList, 8},  {"+m", kList, 4},    {"+s", kStruct}};
  if (const auto plain = std::ranges::find(kPlain, format, &Plain::format);
      plain != std::end(kPlain)) {
    type_ = plain->type;
    width_ = plain->width;
    is_signed_ = type_ != kUnsigned;
    is_text_ = format.ends_with('u') || format == "U";
    return true;
  }
  if (format.starts_with("w:") || format.starts_with("+w:")) {
    type_ = format[0] == 'w' ? kFixedBytes : kFixedList;
    return absl::SimpleAtoi(format.substr(format.find(':') + 1), &width_);
  }
  if (!absl::ConsumePrefix(&format, "d:")) return ParseTimeFormat(format);
  // A decimal has its precision, its scale, and perhaps its bits.
  const std::vector<std::string_view> numbers = absl::StrSplit(format, ',');
  int bits = 128;
  type_ = kDecimal;
  const bool is_sound = numbers.size() > 1 && absl::SimpleAtoi(numbers[1], &scale_) &&
                        (numbers.size() == 2 || absl::SimpleAtoi(numbers[2], &bits));
  width_ = bits / 8;
  return is_sound && bits <= 128 && scale_ >= 0 && scale_ <= 128;
}

// Such a format is a t, a letter for the type and one for the unit, and perhaps a time zone.
bool ArrowColumn::ParseTimeFormat(std::string_view format) {
  constexpr std::array<int64_t, 4> kTicksPerSecond = {1, 1'000, 1'000'000, 1'000'000'000};
  if (format.size() < 3 || format[0] != 't') return false;
  const size_t type = std::string_view("dtsD").find(format[1]);
  const size_t unit = std::string_view("smun").find(format[2]);
  if (type == format.npos || (unit == format.npos && format != "tdD")) return false;
  type_ = std::array{Type::kDate, Type::kTime, Type::kTimestamp, Type::kDuration}[type];
  width_ = format == "tdD" || format == "tts" || format == "ttm" ? 4 : 8;
  scale_ = format == "tdD" ? 1 : kTicksPerSecond[unit] * (type_ == Type::kDate ? 86'400 : 1);
  has_zone_ = format.size() > 4;
  return true;
}

bool ArrowColumn::is_binary() const {
  if (type_ == Type::kDictionary) return children_[0].is_binary();
  return !is_text_ && (type_ == Type::kBytes || type_ == Type::kByteView);
}

bool ArrowColumn::has_binary_within() const {
  return is_binary() || std::ranges::any_of(children_, &ArrowColumn::has_binary_within);
}

std::optional<size_t> ArrowColumn::MemberCalled(std::string_view name) const {
  const auto found = std::ranges::find(children_, name, &ArrowColumn::name_);
  if (!is_struct() || found == children_.end()) return std::nullopt;
  return found - children_.begin();
}

bool ArrowColumn::IsNull(Cell cell) const {
  if (type_ == Type::kNull) return true;
  if (cell.array->null_count != 0 && cell.array->buffers[0] != nullptr && !BitOf(cell, 0))
    return true;
  return type_ == Type::kDictionary && children_[0].IsNull(Entry(cell));
}

int64_t ArrowColumn::Whole(Cell cell) const {
  uint64_t bits = 0;
  std::memcpy(&bits, AddressOf(cell, width_), width_);
  const int64_t unused = is_signed_ ? 64 - 8 * width_ : 0;
  return static_cast<int64_t>(bits << unused) >> unused;
}

double ArrowColumn::Real(Cell cell) const {
  const char* const address = AddressOf(cell, width_);
  if (width_ == 2) return FromHalf(Load<uint16_t>(address));
  return width_ == 4 ? Load<float>(address) : Load<double>(address);
}

std::string_view ArrowColumn::Bytes(Cell cell) const {
  if (IsNull(cell)) return {};
  if (type_ == Type::kDictionary) return children_[0].Bytes(Entry(cell));
  if (type_ == Type::kByteView) return ViewedBytes(cell);
  if (type_ == Type::kFixedBytes)
    return width_ == 0 ? "" : std::string_view(AddressOf(cell, width_), width_);
  if (type_ != Type::kBytes) return {};
  const int64_t start = Whole(cell);
  const int64_t size = Whole({cell.array, cell.row + 1}) - start;
  return size == 0
             ? ""
             : std::string_view(static_cast<const char*>(cell.array->buffers[2]) + start, size);
}

CellKind ArrowColumn::Read(Cell cell, std::string& text) const {
  text.clear();
  if (IsNull(cell)) return CellKind::kBlank;
  switch (type_) {
    case Type::kFlag:
      text = BitOf(cell, 1) ? "1" : "0";
      return CellKind::kWhole;
    case Type::kSigned:
      absl::StrAppend(&text, Whole(cell));
      return CellKind::kWhole;
    case Type::kUnsigned:
      absl::StrAppend(&text, static_cast<uint64_t>(Whole(cell)));
      return Whole(cell) < 0 ? CellKind::kText : CellKind::kWhole;
    case Type::kReal:
      if (std::isnan(Real(cell))) return CellKind::kBlank;
      text = RealText(Real(cell));
      return CellKind::kReal;
    case Type::kDecimal:
      text = DecimalText(std::string_view(AddressOf(cell, width_), width_), scale_);
      break;
    case Type::kDate:
      text = DateText(Whole(cell), scale_);
      break;
    case Type::kTime:
      text = TimeText(Whole(cell), scale_, /*hour_digits=*/2);
      break;
    case Type::kDuration:
      text = TimeText(Whole(cell), scale_, /*hour_digits=*/1);
      break;
    case Type::kTimestamp:
      text = TimestampText(Whole(cell), scale_) + (has_zone_ ? "+00:00" : "");
      break;
    case Type::kDictionary:
      return children_[0].Read(Entry(cell), text);
    case Type::kList:
    case Type::kFixedList:
    case Type::kStruct:
      AppendJson(cell, text);
      break;
    case Type::kFixedBytes:
      // Such a column usually holds digests or UUIDs.
      text = IsUtf8(Bytes(cell)) ? std::string(Bytes(cell)) : absl::BytesToHexString(Bytes(cell));
      break;
    default:
      text = Bytes(cell);
  }
  return CellKind::kText;
}

void ArrowColumn::AppendJson(Cell cell, std::string& json) const {
  if (IsNull(cell)) {
    json += "null";
  } else if (type_ == Type::kDictionary) {
    children_[0].AppendJson(Entry(cell), json);
  } else if (type_ == Type::kFlag) {
    json += BitOf(cell, 1) ? "true" : "false";
  } else if (type_ == Type::kReal && !std::isfinite(Real(cell))) {
    json += std::isnan(Real(cell)) ? "NaN" : Real(cell) > 0 ? "Infinity" : "-Infinity";
  } else if (type_ == Type::kStruct) {
    json += '{';
    for (size_t i = 0; i < children_.size(); ++i) {
      absl::StrAppend(&json, i > 0 ? ", " : "", JsonString(children_[i].name_), ": ");
      children_[i].AppendJson(MemberOf(cell, i), json);
    }
    json += '}';
  } else if (type_ == Type::kList || type_ == Type::kFixedList) {
    const auto start_of = [&](int64_t row) {
      return type_ == Type::kList ? Whole({cell.array, row}) : (cell.array->offset + row) * width_;
    };
    json += '[';
    for (int64_t item = start_of(cell.row), first = item; item < start_of(cell.row + 1); ++item) {
      if (item > first) json += ", ";
      children_[0].AppendJson({cell.array->children[0], item}, json);
    }
    json += ']';
  } else {
    std::string text;
    json += Read(cell, text) == CellKind::kText ? JsonString(text) : text;
  }
}

}  // namespace framefeed::internal
