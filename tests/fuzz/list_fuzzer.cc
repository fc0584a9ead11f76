#include <cstdlib>

#include "framefeed/table/listing/class_names.h"
#include "framefeed/table/listing/file_list.h"

// A byte of options, and then a list of videos.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t length) {
  if (length == 0) return 0;
  framefeed::internal::ListOptions options = {.multi_label = (data[0] & 1) != 0};
  if ((data[0] & 2) != 0) options.columns = {"label", "path", "start", "caption"};
  if ((data[0] & 4) != 0) options.classes = {"cat", "dog"};
  if ((data[0] & 8) != 0) options.path_template = "{label}/{start:03d}.mp4";
  if ((data[0] & 64) != 0) options.column_names = {{"label", "note"}};
  std::ignore = framefeed::internal::ParseClassNames({data + 1, length - 1});
  const auto table = framefeed::internal::ParseFileList({data + 1, length - 1}, options);
  for (int64_t row = 0; table.ok() && row < table->paths.size(); ++row) {
    for (const int32_t label : table->LabelsOf(row)) {
      if (label >= table->num_classes || label < (table->multi_label ? 0 : -1)) std::abort();
    }
    for (const auto& extra : table->extras) std::ignore = extra.values[row];
  }
  return 0;
}
