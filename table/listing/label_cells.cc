#include "framefeed/table/listing/label_cells.h"

#include <algorithm>

#include "absl/strings/escaping.h"
#include "framefeed/table/listing/label_numbering.h"

namespace framefeed::internal {
namespace {

constexpr std::string_view kSeparators = ", \n";

bool IsBracketed(std::string_view cell) {
  constexpr std::string_view kOpening = "[({";
  constexpr std::string_view kClosing = "])}";
  const size_t kind = cell.size() < 2 ? cell.npos : kOpening.find(cell.front());
  return kind != cell.npos && cell.back() == kClosing[kind];
}

// Takes a quoted name off the front of `rest`.
std::optional<std::string> TakeQuoted(std::string_view& rest) {
  size_t end = 1;
  while (end < rest.size() && rest[end] != rest[0]) end += rest[end] == '\\' ? 2 : 1;
  std::string name;
  if (end >= rest.size() || !absl::CUnescape(rest.substr(1, end - 1), &name)) return std::nullopt;
  rest.remove_prefix(end + 1);
  return name;
}

std::optional<std::string> TakeNumber(std::string_view& rest) {
  const std::string_view word = rest.substr(0, rest.find_first_of(kSeparators));
  rest.remove_prefix(word.size());
  return ParseLabelNumber(word) ? std::optional<std::string>(word) : std::nullopt;
}

}  // namespace

std::optional<std::vector<std::string>> ItemsOfListCell(std::string_view cell) {
  if (!IsBracketed(cell)) return std::nullopt;
  std::vector<std::string> items;
  for (std::string_view rest = cell.substr(1, cell.size() - 2);;) {
    rest.remove_prefix(std::min(rest.find_first_not_of(kSeparators), rest.size()));
    if (rest.empty()) return items;
    const bool quoted = rest[0] == '\'' || rest[0] == '"';
    std::optional<std::string> item = quoted ? TakeQuoted(rest) : TakeNumber(rest);
    if (!item) return std::nullopt;
    items.push_back(*std::move(item));
  }
}

}  // namespace framefeed::internal
