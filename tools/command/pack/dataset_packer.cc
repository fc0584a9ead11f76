#include "framefeed/tools/command/pack/dataset_packer.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <functional>
#include <utility>

#include "framefeed/core/config/component_table.h"
#include "framefeed/core/config/option_rules.h"
#include "framefeed/core/secrets.h"
#include "framefeed/core/warnings.h"
#include "framefeed/datasets/images/images.pb.h"
#include "framefeed/datasets/mix/mix.pb.h"
#include "framefeed/datasets/mosaic/mosaic.pb.h"
#include "framefeed/datasets/video_clips/video_clips.pb.h"
#include "framefeed/io/known_files.h"
#include "framefeed/io/location.h"
#include "framefeed/pipeline/config_file.h"
#include "framefeed/pipeline/pipeline.h"
#include "framefeed/tools/command/pack/config_yaml.h"
#include "framefeed/transforms/base/image_options.h"

namespace framefeed::command {

namespace {

namespace fs = std::filesystem;
using ::google::protobuf::Any;

constexpr char kListName[] = "list.jsonl";
constexpr char kClassesName[] = "classes.json";
constexpr std::string_view kFirstWords = "# framefeed pack wrote this from ";

absl::Status Unpackable(std::string_view reason) {
  return InvalidArgument(
      "it cannot be packed, as ", reason,
      "; the key `cache` speeds up any dataset, and its `short_side` shrinks it");
}

// Lets `edit` change the options inside `any`, which keeps its name.
template <typename Options>
absl::Status Edit(Any& any, const std::function<absl::Status(Options&)>& edit) {
  FF_ASSIGN_OR_RETURN(const internal::Component component, internal::Unpack(Dataset::kKind, any));
  FF_RETURN_IF_ERROR(edit(static_cast<Options&>(*component.options)));
  internal::Pack(component, any);
  return absl::OkStatus();
}

// Shows `visit` each dataset that wraps no other, with its folder in the target.
absl::Status ForEachPart(Any& dataset, const std::string& folder,
                         const std::function<absl::Status(Any&, const std::string&)>& visit) {
  if (dataset.Is<MosaicOptions>()) {
    return Edit<MosaicOptions>(dataset, [&](MosaicOptions& mosaic) {
      return ForEachPart(*mosaic.mutable_dataset(), folder, visit);
    });
  }
  if (!dataset.Is<MixOptions>()) return visit(dataset, folder);
  return Edit<MixOptions>(dataset, [&](MixOptions& mix) {
    for (int i = 0; i < mix.parts_size(); ++i) {
      FF_RETURN_IF_ERROR(ForEachPart(*mix.mutable_parts(i)->mutable_dataset(),
                                     absl::StrCat(folder, "part-", i, "/"), visit));
    }
    return absl::OkStatus();
  });
}

// It opens no file, so the refusal comes at once.
absl::Status CheckPackable(LoaderConfig& config, const PackSettings& settings) {
  FF_ASSIGN_OR_RETURN(const auto transforms, internal::ComponentNamesIn(config, Transform::kKind));
  for (const char* name :
       {"LoadImageFromFile", "LoadImageFromFileList", "LoadPILImageFromFile", "LoadCvImageFromFile",
        "LoadVideoFromFile", "LoadVideoFromFrameList", "DecodeVideoToTensor"}) {
    if (transforms.contains(name))
      return Unpackable(absl::StrCat("its transform ", name, " opens files itself"));
  }
  return ForEachPart(*config.mutable_dataset(), "", [&](Any& dataset, const std::string&) {
    if (VideoClipsOptions clips; dataset.UnpackTo(&clips)) {
      return clips.has_audio() && !settings.audio
                 ? InvalidArgument("it reads the sound, which --no-audio would leave out")
                 : absl::OkStatus();
    }
    if (ImagesOptions images; dataset.UnpackTo(&images))
      return images.load() ? absl::OkStatus() : Unpackable("`load: false` leaves its files closed");
    const std::string_view url = dataset.type_url();
    return Unpackable(
        absl::StrCat("pack knows only VideoClips and Images, and would not adapt the windows, "
                     "boxes or masks of ",
                     url.substr(0, url.find('/'))));
  });
}

int ShortSideOf(const Picture& picture) {
  return std::min(picture.size().height, picture.size().width);
}

// Null if the sample failed or has none.
const Picture* LargestPictureOf(const absl::StatusOr<Sample>& sample) {
  if (!sample.ok()) return nullptr;
  const Picture* largest = nullptr;
  for (const auto& [key, value] : sample->fields) {
    const auto* picture = std::get_if<Picture>(&value);
    if (picture && (!largest || ShortSideOf(*picture) > ShortSideOf(*largest))) largest = picture;
  }
  return largest;
}

// Finds the config's faults before any packing, and warns if its transforms depend on the pixels
// that are about to go. The first sample is all that it looks at.
absl::Status TryConfig(const LoaderConfig& config, int short_side) {
  LoaderConfig samples = internal::WithoutBatchKeys(config);
  samples.clear_cache();
  FF_ASSIGN_OR_RETURN(auto spec, internal::Resolve(std::move(samples)));
  const internal::Pipeline pipeline(std::move(spec));
  const Request request = pipeline.RequestFor(0, Random(0));
  const absl::StatusOr<Sample> loaded = pipeline.spec().dataset->Load(request);
  const absl::StatusOr<Sample> made = pipeline.MakeSample(request);
  const Picture* const before = LargestPictureOf(loaded);
  const Picture* const after = LargestPictureOf(made);
  if (!before || !after || ShortSideOf(*before) <= short_side) return absl::OkStatus();
  if (ShortSideOf(*after) > short_side) {
    internal::Warn({internal::Warning::Kind::kGuessed, "",
                    absl::StrCat("the first sample has a short side of ", ShortSideOf(*after),
                                 " after its transforms, but is packed at ", short_side),
                    "raise --short-side if the model is to see that detail"});
  } else if (std::abs(after->matrix().determinant()) == 1) {
    internal::Warn({internal::Warning::Kind::kGuessed, "",
                    "the first sample is cropped without being resized, so it will show more of "
                    "its scene after packing",
                    "put a Resize before the crop, which then means the same at any size"});
  }
  return absl::OkStatus();
}

// Points the options at the packed list, which has all that the other keys told.
template <typename Options>
void UseList(const ListedPacker& part, Options& options) {
  options.clear_root();
  options.clear_shards();
  options.clear_columns();
  options.clear_path_template();
  options.clear_captions();
  options.clear_classes();
  options.clear_classes_file();
  options.clear_index_cache();
  options.set_list(part.options().folder + kListName);
  if (!part.table().classes.empty()) options.set_classes_file(part.options().folder + kClassesName);
  if (part.table().multi_label) options.set_multi_label(true);
  const std::vector<std::string> pairs = part.list().ColumnNames();
  options.mutable_column_names()->Assign(pairs.begin(), pairs.end());
}

absl::Status UseList(const ListedPacker& part, Any& dataset) {
  if (dataset.Is<ImagesOptions>()) {
    return Edit<ImagesOptions>(dataset, [&](ImagesOptions& images) {
      UseList(part, images);
      return absl::OkStatus();
    });
  }
  return Edit<VideoClipsOptions>(dataset, [&](VideoClipsOptions& clips) {
    UseList(part, clips);
    clips.clear_stream();
    clips.clear_index_by_decoding();
    clips.clear_clips_from();
    // Folders of frames are videos now, but the rate also tells how long a photo's silence lasts.
    if (!clips.photos() || !clips.has_audio()) clips.clear_frame_folder_fps();
    return absl::OkStatus();
  });
}

}  // namespace

absl::StatusOr<std::shared_ptr<DatasetPacker>> DatasetPacker::Open(const std::string& config_path,
                                                                   const PackSettings& settings) {
  std::shared_ptr<DatasetPacker> packer(new DatasetPacker);
  packer->config_path_ = config_path;
  packer->other_sources_ = {config_path};
  FF_ASSIGN_OR_RETURN(packer->config_, ReadLoaderConfig(config_path));
  const auto open = [&]() -> absl::Status {
    FF_RETURN_IF_ERROR(CheckPackable(packer->config_, settings));
    FF_RETURN_IF_ERROR(TryConfig(packer->config_, settings.short_side));
    const Resources resources = {.files = std::make_shared<internal::KnownFiles>()};
    return ForEachPart(*packer->config_.mutable_dataset(), "",
                       [&](Any& dataset, const std::string& folder) {
                         return packer->AddPart(dataset, folder, settings, resources);
                       });
  };
  FF_RETURN_IF_ERROR(WithContext(open(), config_path));
  return packer;
}

absl::Status DatasetPacker::AddPart(Any& dataset, const std::string& folder,
                                    const PackSettings& settings, const Resources& resources) {
  ListedPacker::Options packing = {.folder = folder, .settings = settings};
  const auto note_sources = [&](const auto& options) {
    packing.is_in_shards = !options.shards().empty();
    if (options.has_list()) other_sources_.push_back(options.list());
    if (options.has_classes_file()) other_sources_.push_back(options.classes_file());
    if (options.has_root() && !options.has_list()) class_roots_.push_back(options.root());
  };
  if (ImagesOptions images; dataset.UnpackTo(&images)) {
    note_sources(images);
    packing.decoding = internal::ImageOptionsOf(images, resources);
  } else if (VideoClipsOptions clips; dataset.UnpackTo(&clips)) {
    note_sources(clips);
    packing.has_photos = clips.photos();
    packing.reading = {.stream = clips.has_stream() ? clips.stream() : -1,
                       .index_by_decoding = clips.index_by_decoding()};
    packing.sound_after = clips.audio().duration();
  }
  FF_ASSIGN_OR_RETURN(const auto opened, Registry<Dataset>::Create(dataset, resources));
  auto listed = std::dynamic_pointer_cast<const internal::ListedDataset>(opened);
  if (!listed) return Unpackable("another dataset has taken the place of framefeed's own");
  parts_.push_back(std::make_unique<ListedPacker>(std::move(listed), std::move(packing)));
  return absl::OkStatus();
}

std::string DatasetPacker::FirstLine() const {
  const fs::path path = internal::PathWithoutSecrets(config_path_);
  return absl::StrCat(kFirstWords, internal::Printable(path.filename().string()));
}

absl::Status DatasetPacker::CheckTarget(const std::string& target) const {
  const std::string inside = RealFolder(target);
  const auto check = [&](const std::string& source) {
    const std::string path = LocalIfFileUrl(source);
    if (IsUrl(path) || !RealFolder(path).starts_with(inside)) return absl::OkStatus();
    return InvalidArgument(target, ": it holds the source ", path, "; pack into another folder");
  };
  for (const std::string& source : other_sources_) FF_RETURN_IF_ERROR(check(source));
  for (const std::string& root : class_roots_) FF_RETURN_IF_ERROR(CheckApart(root, target));
  for (const auto& part : parts_) {
    for (int64_t source = 0; source < part->source_count(); ++source)
      FF_RETURN_IF_ERROR(check(part->PathOf(source)));
  }
  std::ifstream earlier(fs::path(target) / kConfigName);
  std::string line;
  if (!std::getline(earlier, line) || line == FirstLine()) return absl::OkStatus();
  return absl::FailedPreconditionError(internal::Printable(
      absl::StrCat(target, ": its ", kConfigName, " is ",
                   line.starts_with(kFirstWords) ? "the pack of " + line.substr(kFirstWords.size())
                                                 : "not one that pack wrote",
                   "; give each config a folder of its own, or move that file away")));
}

absl::StatusOr<std::vector<std::string>> DatasetPacker::WriteConfig(Copier& copier) const {
  LoaderConfig config = config_;
  // The paths that remain lead out of the target, as the cache's does.
  FF_RETURN_IF_ERROR(internal::ResolvePaths(config, [](const std::string& path) {
    return IsUrl(path) || path.empty() ? internal::PathWithoutSecrets(path)
                                       : fs::absolute(path).string();
  }));
  std::vector<std::string> names;
  const auto write = [&](const std::string& name, const std::string& text) {
    return text.empty() ? absl::OkStatus() : copier.WriteText(names.emplace_back(name), text);
  };
  auto part = parts_.begin();
  FF_RETURN_IF_ERROR(
      ForEachPart(*config.mutable_dataset(), "", [&](Any& dataset, const std::string& folder) {
        FF_RETURN_IF_ERROR(write(folder + kClassesName, (*part)->list().ClassesText()));
        FF_RETURN_IF_ERROR(write(folder + kListName, (*part)->list().Text()));
        return UseList(**part++, dataset);
      }));
  FF_ASSIGN_OR_RETURN(const std::string yaml, YamlOf(config));
  FF_RETURN_IF_ERROR(write(kConfigName, absl::StrCat(FirstLine(), "\n", yaml)));
  return names;
}

}  // namespace framefeed::command
