#include "framefeed/io/formats/npy_array.h"

#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {
namespace {

// What follows `opening` in the header, up to `closing`.
std::string_view Between(std::string_view header, std::string_view opening, char closing) {
  const size_t start = header.find(opening);
  if (start == header.npos) return {};
  header.remove_prefix(start + opening.size());
  return header.substr(0, header.find(closing));
}

}  // namespace

absl::StatusOr<NpyArray> NpyArray::Parse(std::string file) {
  if (file.size() < 12 || !file.starts_with("\x93NUMPY"))
    return DataLoss("it is not a NumPy array");
  // The header's length takes two bytes in version 1 and four after it. No array of numbers needs
  // more than the first two.
  const size_t start = file[6] == 1 ? 10 : 12;
  const size_t length = static_cast<uint8_t>(file[8]) + 256 * static_cast<uint8_t>(file[9]);
  const std::string_view header = std::string_view(file).substr(start, length);

  NpyArray array = {.type = std::string(Between(header, "'descr': '", '\'')),
                    .by_column = absl::StrContains(header, "'fortran_order': True")};
  const std::string_view shape = Between(header, "'shape': (", ')');
  for (const std::string_view text : absl::StrSplit(shape, ',', absl::SkipWhitespace())) {
    int32_t side = 0;
    if (!absl::SimpleAtoi(text, &side) || side < 0)
      return InvalidArgument("its shape is (", shape, "), which is no list of sizes");
    array.shape.push_back(side);
  }
  file.erase(0, start + header.size());
  array.data = std::move(file);
  return array;
}

}  // namespace framefeed::internal
