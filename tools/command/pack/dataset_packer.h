#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/pipeline/loader_config.pb.h"
#include "framefeed/tools/command/pack/listed_packer.h"

namespace framefeed::command {

// A config whose datasets are packed. A Mix has a folder for each of its parts.
class DatasetPacker {
 public:
  static constexpr char kConfigName[] = "config.yaml";

  // Opens the config's datasets, and refuses one that would not be the same after packing.
  static absl::StatusOr<std::shared_ptr<DatasetPacker>> Open(const std::string& config_path,
                                                             const PackSettings& settings);

  const std::vector<std::unique_ptr<ListedPacker>>& parts() const { return parts_; }

  // Fails if packing into `target` would change a source, or replace the pack of another config.
  absl::Status CheckTarget(const std::string& target) const;
  // Writes the lists, and then the config, and returns their names. Requires that every source of
  // every part has been through Pack.
  absl::StatusOr<std::vector<std::string>> WriteConfig(Copier& copier) const;

 private:
  DatasetPacker() = default;

  absl::Status AddPart(google::protobuf::Any& dataset, const std::string& folder,
                       const PackSettings& settings, const Resources& resources);
  std::string FirstLine() const;

  std::string config_path_;
  LoaderConfig config_;
  std::vector<std::unique_ptr<ListedPacker>> parts_;
  std::vector<std::string> other_sources_;  // The config, and its lists and files of classes.
  std::vector<std::string> class_roots_;    // Any folder in one of these is a class.
};

}  // namespace framefeed::command
