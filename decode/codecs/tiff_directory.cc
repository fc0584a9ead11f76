#include "framefeed/decode/codecs/tiff_directory.h"

namespace framefeed::internal {

std::optional<TiffField> FindTiffField(FieldReader& file, int64_t base, int tag) {
  const bool big_endian = file.Matches(base, "MM");
  if (!big_endian && !file.Matches(base, "II")) return std::nullopt;
  const auto number = [&](int64_t offset, int bytes) {
    return file.Number(offset, bytes, big_endian);
  };
  const int word = number(base + 2, 2) == 43 ? 8 : 4;
  const int count_bytes = word == 8 ? 8 : 2;
  const int64_t directory = base + number(base + word, word);
  int64_t entry = directory + count_bytes;
  for (int64_t left = number(directory, count_bytes); left > 0 && file.ok();
       --left, entry += 4 + 2 * word) {
    if (number(entry, 2) != tag) continue;
    const int64_t type = number(entry + 2, 2);
    const int bytes = type == 3 ? 2 : type == 4 ? 4 : type == 16 ? 8 : 1;
    const int64_t value = entry + 4 + word;
    TiffField field = {number(value, bytes), number(entry + 4, word), number(value, word)};
    const int64_t start = field.count > word / bytes ? base + field.offset : value;
    if (bytes > 1 && start <= file.size() - bytes) field.first = number(start, bytes);
    return field;
  }
  return std::nullopt;
}

}  // namespace framefeed::internal
