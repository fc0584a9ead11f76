#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "framefeed/datasets/listed_dataset.h"
#include "framefeed/decode/image_decoder.h"
#include "framefeed/decode/video_reader.h"
#include "framefeed/tools/command/pack/copier.h"
#include "framefeed/tools/command/pack/pack_report.h"
#include "framefeed/tools/command/pack/pack_settings.h"
#include "framefeed/tools/command/pack/packed_list.h"

namespace framefeed::command {

// Packs the files of one VideoClips or Images, each once for all the rows that show it.
class ListedPacker {
 public:
  struct Options {
    std::string folder;  // Inside the target. It is empty, or ends in a slash.
    bool has_photos = true;
    bool is_in_shards = false;
    ImageOptions decoding = {};
    VideoReaderOptions reading = {};
    double sound_after = 0;  // As in Cut.
    PackSettings settings = {};
  };

  struct Result {
    std::vector<Outcome> outcomes;
    std::vector<std::string> names;  // Of the files that the list names, from the target.
    // How the names begin that an earlier run may have given to what has failed now.
    std::vector<std::string> failed_starts;
  };

  ListedPacker(std::shared_ptr<const internal::ListedDataset> dataset, Options options);

  const Options& options() const { return options_; }
  const internal::FileTable& table() const { return dataset_->files().table(); }
  bool IsPhoto(int64_t row) const;

  int64_t source_count() const { return std::ssize(sources_); }
  std::string PathOf(int64_t source) const { return dataset_->NameOf(sources_[source].rows[0]); }
  // Also fills the source's rows of the list. A row that fails names a file that does not exist.
  // Threads may pack different sources at once.
  Result Pack(int64_t source, Copier& copier);

  const PackedList& list() const { return list_; }

 private:
  struct Source {
    std::string stem;
    std::vector<int64_t> rows;
  };

  absl::Status PackPhotoOf(const Source& source, Copier& copier, Result& result);
  absl::Status PackVideoOf(const Source& source, const std::filesystem::path& target,
                           Result& result);

  std::shared_ptr<const internal::ListedDataset> dataset_;
  Options options_;
  std::vector<Source> sources_;
  PackedList list_;
};

}  // namespace framefeed::command
