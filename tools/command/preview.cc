#include <iostream>
#include <vector>

#include "absl/strings/match.h"
#include "framefeed/decode/label_png.h"
#include "framefeed/io/location.h"
#include "framefeed/loader/config_file.h"
#include "framefeed/loader/epoch_share.h"
#include "framefeed/loader/pipeline.h"
#include "framefeed/tools/command/preview/contact_sheet.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {

absl::Status Preview(const PreviewArguments& arguments) {
  if (!absl::EndsWithIgnoreCase(arguments.output, ".png"))
    return InvalidArgument(arguments.output, ": the sheet's name must end in .png");
  FF_ASSIGN_OR_RETURN(LoaderConfig config, ReadLoaderConfig(arguments.config));
  internal::MoveToCpu(config);
  FF_ASSIGN_OR_RETURN(const auto setup, WithContext(internal::EpochSetup::Create(std::move(config)),
                                                    arguments.config));
  const internal::EpochShare share(setup, /*epoch=*/0, /*first_place=*/0,
                                   setup->config.world_size());
  const EpochOrder order = share.MakeOrder();
  const std::vector<std::string> classes = setup->dataset->classes();

  std::vector<Tensor> tiles;
  int shown = 0;
  for (int64_t number = 0; number < share.samples() && shown < arguments.samples; ++number) {
    const int64_t index = share.IndexOf(order, number);
    const std::string name = setup->dataset->NameOf(index);
    const absl::StatusOr<Sample> sample = setup->dataset->Get(index, share.RandomOf(number));
    const absl::StatusOr<std::vector<Tensor>> drawn =
        sample.ok() ? WithContext(DrawSample(*sample, WithoutQuery(name), classes), name)
                    : sample.status();
    if (drawn.ok()) {
      tiles.insert(tiles.end(), drawn->begin(), drawn->end());
      ++shown;
    } else if (setup->config.on_error() == LoaderConfig::FAIL ||
               !internal::CostsOnlyItsSample(drawn.status())) {
      return drawn.status();
    } else {
      PrintError(WithContext(drawn.status(), "bad sample"));
    }
  }
  if (tiles.empty()) return InvalidArgument(arguments.config, ": it gives no picture to show");
  FF_ASSIGN_OR_RETURN(const Tensor sheet, ArrangeTiles(tiles));
  FF_RETURN_IF_ERROR(WritePng(arguments.output, sheet));
  std::cout << "Drew " << shown << " samples into " << arguments.output << "\n";
  return absl::OkStatus();
}

}  // namespace framefeed::command
