#include "framefeed/table/listing/json_rows.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/table/listing/json_splitter.h"
#include "framefeed/table/listing/keyed_json.h"
#include "simdjson.h"

namespace framefeed::internal {

namespace {

namespace json = simdjson::ondemand;

CellKind ReadCell(json::value value, std::string& cell) {
  const json::json_type type = value.type();
  if (type == json::json_type::string) {
    cell = value.get_string().value();
    return CellKind::kText;
  }
  if (type == json::json_type::array || type == json::json_type::object) {
    cell = absl::StripTrailingAsciiWhitespace(value.raw_json().value());
    return CellKind::kText;
  }
  const std::string_view token = absl::StripTrailingAsciiWhitespace(value.raw_json_token());
  // Python writes NaN for a missing number.
  if (token == "null" || token == "NaN") return CellKind::kBlank;
  cell = token == "true" ? "1" : token == "false" ? "0" : token;
  if (int64_t whole = 0; absl::SimpleAtoi(cell, &whole)) return CellKind::kWhole;
  if (double real = 0; !absl::SimpleAtod(cell, &real))
    throw simdjson::simdjson_error(simdjson::NUMBER_ERROR);
  // An id of many digits would lose some as a number.
  return cell.find_first_not_of("-0123456789") == std::string::npos ? CellKind::kText
                                                                    : CellKind::kReal;
}

// Reads rows that are each a JSON value, wherever a derived class finds them.
class JsonRows : public TypedRows {
 protected:
  absl::Status ReadRow(std::string_view row, std::vector<std::string>& cells) try {
    for (std::string& cell : cells) cell.clear();
    cells.resize(kinds.size());
    const bool is_path = row.starts_with('"');
    padded_.assign(is_path ? "[" : "")
        .append(row)
        .append(is_path ? "]" : "")
        .reserve(padded_.size() + simdjson::SIMDJSON_PADDING);
    json::document document = parser_.iterate(padded_.data(), padded_.size(), padded_.capacity());
    const bool named = row.starts_with('{');
    if (!kinds.empty() && named == names.empty())
      return InvalidArgument("some rows name their cells, and others do not");
    const auto read = [&](size_t column, json::value value) {
      kinds.resize(std::max(kinds.size(), column + 1));
      cells.resize(kinds.size());
      kinds[column] = std::max(kinds[column], ReadCell(value, cells[column]));
    };
    if (named) {
      for (json::field member : document.get_object()) {
        const size_t column = ColumnCalled(member.unescaped_key().value());
        if (std::ssize(names) > limits::kListColumns) return TooManyColumns();
        read(column, member.value());
      }
      return absl::OkStatus();
    }
    for (int64_t column = 0; json::value value : document.get_array()) {
      if (column == limits::kListColumns) return TooManyColumns();
      read(column++, value);
    }
    return absl::OkStatus();
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
    if (error.error() == simdjson::UTF8_ERROR) return NotUtf8();
    return InvalidArgument("it is not a row of valid JSON: ", error.what());
  }

 private:
  static absl::Status TooManyColumns() {
    return LimitExceeded("it has more than ", limits::kListColumns,
                         " columns; a list is an array of rows, or has a row on each line");
  }

  size_t ColumnCalled(std::string_view name) {
    if (const auto known = columns_.find(name); known != columns_.end()) return known->second;
    names.emplace_back(name);
    return columns_[names.back()] = names.size() - 1;
  }

  json::parser parser_;
  std::string padded_;
  std::map<std::string, size_t, std::less<>> columns_;
};

// The values of JSON Lines, or the items of an array.
class StreamedRows final : public JsonRows {
 public:
  explicit StreamedRows(const ByteSource& file) : file_(file) { unit = "line"; }

  absl::Status ForEach(const Visit& visit) override {
    JsonSplitter splitter(file_);
    std::vector<std::string> cells;
    for (int64_t record = 1, last_line = 0;; ++record, last_line = splitter.line()) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      const auto row = splitter.Next();
      if (row.ok() && !*row) return absl::OkStatus();
      // A line that holds several records tells nothing about where one is.
      if (row.ok() && splitter.line() == last_line) unit = "record";
      const int64_t number = unit == "line" ? splitter.line() : record;
      const absl::Status status = row.ok() ? ReadRow(**row, cells) : row.status();
      if (status.ok()) {
        FF_RETURN_IF_ERROR(visit(cells, number));
        continue;
      }
      absl::Status fault = WithContext(status, absl::StrCat(unit, " ", number));
      // Where a row's end is unknown, so is the start of the next.
      if (!row.ok() || !absl::IsInvalidArgument(status)) return fault;
      FF_RETURN_IF_ERROR(
          Refuse({Warning::Kind::kBadAnnotation, file_.name(), std::string(fault.message())}));
    }
  }

 private:
  const ByteSource& file_;
};

class KeyedRows final : public JsonRows {
 public:
  explicit KeyedRows(std::vector<KeyedRow> rows) : rows_(std::move(rows)) {}

  absl::Status ForEach(const Visit& visit) override {
    std::vector<std::string> cells;
    for (int64_t number = 0; const KeyedRow& row : rows_) {
      FF_RETURN_IF_ERROR(CheckInterrupt());
      key = row.key;
      if (const absl::Status status = ReadRow(row.json, cells); !status.ok())
        return WithContext(status, absl::StrCat("record '", key, "'"));
      FF_RETURN_IF_ERROR(visit(cells, ++number));
    }
    return absl::OkStatus();
  }

 private:
  std::vector<KeyedRow> rows_;
};

absl::StatusOr<std::unique_ptr<TypedRows>> RowsIn(const ByteSource& file, const Media& media) {
  FF_ASSIGN_OR_RETURN(const bool may_be_keyed, JsonSplitter(file).MayBeOneObject());
  if (!may_be_keyed) return std::make_unique<StreamedRows>(file);
  FF_ASSIGN_OR_RETURN(std::string text, ReadWhole(file, limits::kListBytes));
  text.erase(0, text.find('{'));
  FF_ASSIGN_OR_RETURN(auto keyed, RowsOfKeyedJson(text, media));
  if (!keyed) return std::make_unique<StreamedRows>(file);
  return std::make_unique<KeyedRows>(*std::move(keyed));
}

}  // namespace

bool LooksLikeJson(std::string_view text) {
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  // A path may start with a bracket too, but no quote follows that.
  const size_t first_word = text.find_first_not_of("[{ \t\r\n");
  const bool bracketed = text.substr(0, first_word).find_first_of("[{") != text.npos;
  return bracketed && first_word != text.npos &&
         (text[first_word] == '"' ||
          text.substr(first_word).find_first_not_of("]} \t\r\n") == text.npos);
}

absl::StatusOr<std::unique_ptr<TypedRows>> OpenJsonRows(const ByteSource& file,
                                                        const Media& media) {
  FF_ASSIGN_OR_RETURN(std::unique_ptr<TypedRows> rows, RowsIn(file, media));
  // Any row may bring a new column.
  FF_RETURN_IF_ERROR(
      rows->ForEach([](std::vector<std::string>&, int64_t) { return absl::OkStatus(); }));
  return rows;
}

}  // namespace framefeed::internal
