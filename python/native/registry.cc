#include "framefeed/core/config/registry.h"

#include "absl/strings/str_join.h"
#include "framefeed/core/config/config_template.h"
#include "framefeed/core/config/yaml_converter.h"
#include "framefeed/core/limits.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/unopened_sample.h"
#include "framefeed/sampling/frame_sampler.h"
#include "framefeed/transforms/base/finish_tracks.h"
#include "framefeed/transforms/transform.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {
namespace {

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
  nb::class_<Component<Transform>>(module, "Transform")
      .def(nb::init<nb::handle>())
      .def("apply_deferred",
           [](const Component<Transform>& transform, const nb::dict& fields, uint64_t seed) {
             Sample sample = FromDictUntouched(fields);
             Unlocked([&] { return transform.made->Apply(sample, Random(seed)); });
             return ToDict(sample);
           })
      .def(
          "apply_with_masks",
          [](const Component<Transform>& transform, const Picture& image, const Picture* masks) {
            Sample sample = {.fields = {{"image", image}}};
            if (masks != nullptr)
              sample.fields["masks"] =
                  Masks{{.picture_key = "image", .axes = {.objects = masks->is_clip()}},
                        *masks,
                        Filter::kNearestOpenCv};
            Check(transform.made->Apply(sample, Random(0)));
            return ToDict(Unlocked([&] { return Decoded(sample); }));
          },
          nb::arg(), nb::arg().none())
      .def("apply",
           [](const Component<Transform>& transform, const nb::dict& fields, uint64_t seed) {
             UnopenedSample unopened = UnopenedSampleOf(fields, /*strictly=*/true);
             return ToDict(Unlocked([&]() -> absl::StatusOr<Sample> {
               const Fields nothing;
               FF_ASSIGN_OR_RETURN(Sample sample, std::move(unopened).Open(
                                                      OpeningWith({}), {Random(seed)}, &nothing));
               FF_RETURN_IF_ERROR(transform.made->Apply(sample, Random(seed)));
               FF_RETURN_IF_ERROR(internal::FinishTracks(sample.fields));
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
