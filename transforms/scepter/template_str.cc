#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "framefeed/transforms/scepter/registration.h"
#include "framefeed/transforms/scepter/template_str.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed {
namespace {

void Fill(const std::string& pattern, Fields& fields) {
  for (auto& [key, value] : fields) {
    auto* text = std::get_if<std::string>(&value);
    const std::string placeholder = absl::StrCat("{", key, "}");
    if (text && absl::StrContains(pattern, placeholder))
      *text = absl::StrReplaceAll(pattern, {{placeholder, *text}});
  }
}

class TemplateStr final : public Transform {
 public:
  explicit TemplateStr(const TemplateStrOptions& options) : options_(options) {}

  absl::Status Apply(Sample& sample, Random) const override {
    Fill(options_.template_str(), sample.fields);
    Fill(options_.meta_template_str(), sample.meta);
    return absl::OkStatus();
  }

 private:
  TemplateStrOptions options_;
};

FF_REGISTER_FOR_SCEPTER("TemplateStr", TemplateStr, TemplateStrOptions);

}  // namespace
}  // namespace framefeed
