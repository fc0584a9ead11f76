#include "framefeed/core/config/registry.h"

#include "absl/strings/str_join.h"
#include "framefeed/core/config/config_template.h"
#include "framefeed/core/config/yaml_converter.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/values.h"
#include "framefeed/sampling/frame_sampler.h"
#include "framefeed/transforms/picture_edits.h"
#include "framefeed/transforms/transform.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {
namespace {

// Calls a Python function from (sample, options as JSON, seed) to a sample.
class PythonTransform final : public Transform {
 public:
  PythonTransform(std::shared_ptr<void> function, std::string options)
      : function_(std::move(function)), options_(std::move(options)) {}

  absl::Status Apply(Sample& sample, Random random) const override {
    FF_ASSIGN_OR_RETURN(const Sample decoded, Decoded(sample));
    return WithPython(absl::StatusCode::kUnknown, [&] {
      const nb::object result =
          Call(Held(function_), nb::make_tuple(ToDict(decoded), ToText(options_), random.Bits()));
      sample = FromDict(nb::cast<nb::dict>(result), sample);
    });
  }

 private:
  std::shared_ptr<void> function_;
  std::string options_;
};

// Arrays under these keys are pictures even where a transform names no key.
absl::Status MarkPictures(Sample& sample) {
  for (const char* key : {"image", "video"}) {
    const auto field = sample.fields.find(key);
    if (field == sample.fields.end() || !std::holds_alternative<Tensor>(field->second)) continue;
    FF_ASSIGN_OR_RETURN(field->second,
                        WithContext(PictureOf(std::get<Tensor>(field->second)), key));
  }
  return absl::OkStatus();
}

template <typename T>
struct Component {
  explicit Component(nb::handle yaml) : made(Check(Registry<T>::Parse(FromText(yaml)))) {}

  std::shared_ptr<const T> made;
};

}  // namespace

void BindRegistry(nb::module_& module) {
  module.def("names", [](const std::string& kind) { return internal::RegisteredNames(kind); });
  module.def("template", [](const std::string& name) { return Check(ComponentTemplate(name)); });
  module.def("describe", [](const std::string& name) {
    nb::list keys;
    for (const OptionsDescription options = Check(DescribeComponent(name));
         const auto& key : options.keys) {
      keys.append(nb::make_tuple(key.name, absl::StrJoin(key.comment, " "), key.type,
                                 key.default_value, key.example));
    }
    return nb::make_tuple(Check(ComponentSummary(name)), keys);
  });
  module.def("read_yaml_as_json", [](nb::handle name) {
    const std::string path = FromText(name);
    return ToText(Check(WithContext(
        internal::YamlToJson(Unlocked([&] { return ReadFile(path, limits::kConfigBytes); })),
        path)));
  });
  module.def("register_transform", [](std::string name, nb::object function) {
    Registry<Transform>::Add<FreeFormOptions>(
        std::move(name), [held = Hold(std::move(function))](const FreeFormOptions& options) {
          return std::make_shared<PythonTransform>(held, options.json());
        });
  });
  nb::class_<Component<Transform>>(module, "Transform")
      .def(nb::init<nb::handle>())
      .def("apply_deferred",
           [](const Component<Transform>& transform, const nb::dict& fields, uint64_t seed) {
             Sample sample = FromDictUntouched(fields);
             Unlocked([&] { return transform.made->Apply(sample, Random(seed)); });
             return ToDict(sample);
           })
      .def("apply",
           [](const Component<Transform>& transform, const nb::dict& fields, uint64_t seed) {
             Sample sample = FromDict(fields, {});
             return ToDict(Unlocked([&]() -> absl::StatusOr<Sample> {
               FF_RETURN_IF_ERROR(MarkPictures(sample));
               FF_RETURN_IF_ERROR(transform.made->Apply(sample, Random(seed)));
               return Decoded(sample);
             }));
           });
  nb::class_<Component<FrameSampler>>(module, "Sampler")
      .def(nb::init<nb::handle>())
      .def("sample", [](const Component<FrameSampler>& sampler, int64_t frames, double fps,
                        int clip, uint64_t seed) {
        if (frames < 1 || frames > INT32_MAX || !(fps > 1e-9 && fps < 1e9) || clip < 0) {
          Check(InvalidArgument(
              "a sampler needs a positive length and frame rate, and a clip from 0 on"));
        }
        return Check(sampler.made->Sample({frames, fps}, clip, Random(seed)));
      });
}

}  // namespace framefeed::python
