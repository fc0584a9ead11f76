#include "framefeed/datasets/json_file.h"

#include <algorithm>

#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"

namespace framefeed::internal {

absl::StatusOr<JsonText> ReadJsonText(const ByteSource& source) {
  if (source.size() > limits::kAnnotationBytes) {
    return LimitExceeded("its ", source.size(), " bytes are beyond the limit of ",
                         limits::kAnnotationBytes);
  }
  FF_ASSIGN_OR_RETURN(const Tensor memory,
                      Tensor::Allocate(DType::kUint8, {source.size() + JsonText::kSpareBytes}));
  FF_ASSIGN_OR_RETURN(const int64_t count,
                      source.ReadAt(0, memory.values<std::byte>().first(source.size())));
  std::ranges::fill(memory.values<char>().subspan(count), ' ');
  const std::string_view text(memory.values<char>().data(), count);
  if (text.empty()) return InvalidArgument("the file is empty");
  // simdjson checks the rest of the encoding, much faster.
  if (text.substr(0, 16).find('\0') != text.npos) return NotUtf8();
  return JsonText{memory, absl::StripPrefix(text, "\xEF\xBB\xBF")};
}

}  // namespace framefeed::internal
