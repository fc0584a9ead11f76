#include "absl/strings/str_replace.h"
#include "framefeed/decode/image_reader.h"
#include "framefeed/transforms/scepter/image_flavour.h"
#include "framefeed/transforms/scepter/load_image_from_file.pb.h"
#include "framefeed/transforms/scepter/meta_values.h"
#include "framefeed/transforms/scepter/registration.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

class LoadImageFromFile final : public Transform {
 public:
  LoadImageFromFile(const LoadImageFromFileOptions& options, const Resources& resources)
      : keys_(options.file_keys().begin(), options.file_keys().end()),
        decoding_(internal::ImageFlavour(options, resources)) {
    if (keys_.empty()) keys_ = {"img_path"};
  }

  absl::Status Apply(Sample& sample, Random) const override {
    for (const std::string& key : keys_) {
      FF_ASSIGN_OR_RETURN(const std::string path, internal::MetaPath(sample, key));
      FF_ASSIGN_OR_RETURN(auto pixels, OpenImage(path, decoding_));
      sample.fields[absl::StrReplaceAll(key, {{"_path", ""}})] = Picture::Images(std::move(pixels));
    }
    sample.meta["rgb_order"] = decoding_.bgr ? "BGR" : "RGB";
    return absl::OkStatus();
  }

 private:
  std::vector<std::string> keys_;
  ImageOptions decoding_;
};

FF_REGISTER_FOR_SCEPTER("LoadImageFromFile", LoadImageFromFile, LoadImageFromFileOptions,
                        "{file_keys: img_path}");
FF_REGISTER_FOR_SCEPTER("LoadImageFromFileList", LoadImageFromFile, LoadImageFromFileOptions,
                        "{file_keys: img_path}");
FF_REGISTER_FOR_SCEPTER("LoadPILImageFromFile", LoadImageFromFile, LoadImageFromFileOptions,
                        "{file_keys: img_path, alpha: drop}");
FF_REGISTER_FOR_SCEPTER("LoadCvImageFromFile", LoadImageFromFile, LoadImageFromFileOptions,
                        "{file_keys: img_path, backend: cv2}");

}  // namespace
}  // namespace framefeed
