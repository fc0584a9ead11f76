#include <iostream>
#include <utility>

#include "absl/strings/match.h"
#include "framefeed/decode/label_png.h"
#include "framefeed/pipeline/config_file.h"
#include "framefeed/tools/command/preview/draw_config.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {

absl::Status Preview(const PreviewArguments& arguments) {
  if (!absl::EndsWithIgnoreCase(arguments.output, ".png"))
    return InvalidArgument(arguments.output, ": the sheet's name must end in .png");
  FF_ASSIGN_OR_RETURN(LoaderConfig config, ReadLoaderConfig(arguments.config));
  const auto print = [](const absl::Status& cause) {
    PrintError(WithContext(cause, "bad sample"));
  };
  FF_ASSIGN_OR_RETURN(
      const Drawing drawing,
      WithContext(DrawConfig(std::move(config), arguments.samples, print), arguments.config));
  FF_RETURN_IF_ERROR(WritePng(arguments.output, drawing.sheet));
  std::cout << "Drew " << drawing.samples << " samples into " << arguments.output << "\n";
  return absl::OkStatus();
}

}  // namespace framefeed::command
