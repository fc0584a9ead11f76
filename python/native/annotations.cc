#include "framefeed/datasets/coco/coco_drawing.h"
#include "framefeed/datasets/coco/coco_images.h"
#include "framefeed/datasets/coco/proposals.h"
#include "framefeed/datasets/vos/vos_layouts.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/sources.h"
#include "framefeed/python/native/values.h"
#include "framefeed/sampling/group_sampler.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/vector.h"

namespace framefeed::python {

namespace {

using internal::CocoImages;
using internal::VosFolders;
using internal::VosVideo;

// As Python counts: a negative index from the end.
int64_t Resolve(int64_t index, int64_t size) {
  if (index < -size || index >= size)
    Check(OutOfRange("there is no item ", index, " among ", size));
  return index < 0 ? index + size : index;
}

nb::object ToBoxes(const std::vector<std::array<double, 4>>& boxes) {
  const Tensor tensor = Check(Tensor::Allocate(DType::kFloat64, {std::ssize(boxes), 4}));
  double* next = tensor.values<double>().data();
  for (const auto& box : boxes) next = std::copy(box.begin(), box.end(), next);
  return ToArray(tensor);
}

void BindCoco(nb::module_& module) {
  nb::class_<CocoImages>(module, "CocoImages")
      .def("__init__",
           [](CocoImages* self, nb::handle annotations, nb::handle root, bool keep_all,
              bool with_masks, bool allow_truncated, int crowds, int drawn_on) {
             using Keep = internal::CocoSelection::Keep;
             internal::CocoSelection selection = {
                 .annotations = FromText(annotations),
                 .root = FromText(root),
                 .keep = keep_all ? Keep::kAll : Keep::kAnnotated,
                 .with_masks = with_masks,
                 .allow_truncated = allow_truncated,
                 .needs = with_masks ? internal::CocoNeeds::kMasks : internal::CocoNeeds::kBoxes,
                 .drawn_on = static_cast<internal::CocoSelection::Canvas>(drawn_on),
                 .crowds = static_cast<internal::CocoCrowds>(crowds)};
             if (keep_all) selection.min_size = 0;
             new (self) CocoImages(Unlocked([&] { return CocoImages::Open(selection); }));
           })
      .def("size", &CocoImages::size)
      .def("records", [](const CocoImages& images) { return images.file().image_records; })
      .def("groups", &CocoImages::AspectGroups)
      .def("category_ids",
           [](const CocoImages& images) {
             nb::list ids;
             for (const auto& category : images.Categories()) ids.append(ToId(category.id));
             return ids;
           })
      .def("describe",
           [](const CocoImages& images, int64_t index) {
             index = Resolve(index, images.size());
             const auto& image = images.ImageAt(index);
             return nb::make_tuple(ToId(images.IdOf(index)), ToText(images.FileNameOf(index)),
                                   image.size.height, image.size.width, image.record);
           })
      .def("objects",
           [](const CocoImages& images, int64_t index) {
             const CocoImages::Objects objects = images.ObjectsOf(Resolve(index, images.size()));
             return nb::make_tuple(
                 ToBoxes(objects.boxes),
                 ToArray(Tensor::Of(objects.labels, {std::ssize(objects.labels)})),
                 ToBoxes(objects.crowds));
           })
      .def("picture",
           [](const CocoImages& images, int64_t index, bool bgr) {
             return Unlocked(
                 [&, at = Resolve(index, images.size())] { return images.PictureOf(at, bgr); });
           })
      .def(
          "masks",
          [](const CocoImages& images, int64_t index) {
            return Unlocked([&, at = Resolve(index, images.size())] { return images.MasksOf(at); });
          })
      .def("draw", [](const CocoImages& images, int64_t index) {
        return ToArray(Unlocked([&, at = Resolve(index, images.size())] {
          return DrawAnnotations(images, at, Random(at));
        }));
      });
  module.def("group_order", [](const std::vector<uint8_t>& groups, int batch_size, int replicas,
                               int rank, uint64_t seed) {
    if (batch_size < 1 || rank < 0 || rank >= replicas ||
        int64_t{batch_size} * replicas > 1 << 24) {
      Check(InvalidArgument(
          "a sampler needs a positive batch size, and a rank below the number of replicas"));
    }
    return DistributedGroupSampler(groups, batch_size, replicas).Order(Random(seed), rank);
  });
}

void BindProposals(nb::module_& module) {
  using internal::ProposalArrays;
  module.def("proposal_shape", [](const std::string& type, const std::vector<int64_t>& shape) {
    return Check(internal::ProposalShape(type, shape));
  });
  nb::class_<ProposalArrays>(module, "ProposalArrays")
      .def("__init__",
           [](ProposalArrays* self, const Source& source) {
             new (self)
                 ProposalArrays(Unlocked([&] { return ProposalArrays::Open(source.bytes); }));
           })
      .def("size", &ProposalArrays::size)
      .def("read", [](const ProposalArrays& arrays, int64_t image) {
        const internal::NpyArray array =
            Unlocked([&, at = Resolve(image, arrays.size())] { return arrays.Read(at); });
        return nb::make_tuple(ToText(array.type), array.shape, array.by_column,
                              nb::bytes(array.data.data(), array.data.size()));
      });
}

// As (name, images, masks, sizes, to_save, all_masks).
nb::list ToTuples(const std::vector<VosFolders>& videos) {
  nb::list list;
  for (const VosFolders& video : videos) {
    nb::list stems;
    for (const std::string& stem : video.to_save.value_or(std::set<std::string>()))
      stems.append(ToText(stem));
    list.append(nb::make_tuple(ToText(video.name), ToText(video.images), ToText(video.masks),
                               ToText(video.sizes), video.to_save ? nb::object(stems) : nb::none(),
                               video.all_masks));
  }
  return list;
}

void BindVos(nb::module_& module) {
  module.def("list_plain_vos", [](nb::handle root) {
    return ToTuples(Unlocked([path = FromText(root)] { return internal::ListPlainVos(path); }));
  });
  module.def("list_davis", [](nb::handle root, nb::handle image_set, int size) {
    return ToTuples(Unlocked([&, path = FromText(root), set = FromText(image_set)] {
      return internal::ListDavis(path, set, size);
    }));
  });
  module.def("list_youtube_vos", [](nb::handle root, nb::handle split) {
    return ToTuples(Unlocked([path = FromText(root), part = FromText(split)] {
      return internal::ListYouTubeVos(path, part);
    }));
  });
  nb::class_<VosVideo>(module, "VosVideo")
      .def(
          "__init__",
          [](VosVideo* self, nb::handle images, nb::handle masks, nb::handle sizes,
             const std::optional<nb::list>& stems, bool all_masks) {
            VosFolders folders = {.images = FromText(images),
                                  .masks = FromText(masks),
                                  .sizes = FromText(sizes),
                                  .all_masks = all_masks};
            if (stems) folders.to_save.emplace();
            for (const nb::handle stem : stems.value_or(nb::list()))
              folders.to_save->insert(FromText(stem));
            new (self) VosVideo(Unlocked([&] { return VosVideo::Open(folders); }));
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def("size", &VosVideo::size)
      .def("file_name",
           [](const VosVideo& video, int64_t index) {
             return ToText(video.FileNameOf(Resolve(index, video.size())));
           })
      .def("first_mask_path", [](const VosVideo& video) { return ToText(video.first_mask_path()); })
      .def("frame", [](const VosVideo& video, int64_t index) {
        index = Resolve(index, video.size());
        const Picture picture = Unlocked([&] { return video.PictureOf(index); });
        const Size size = Unlocked([&] { return video.OriginalSizeOf(index, picture.size()); });
        const std::optional<std::string> mask = video.MaskPathOf(index);
        return nb::make_tuple(picture, nb::make_tuple(size.height, size.width), video.Saves(index),
                              mask ? ToText(*mask) : nb::none());
      });
}

}  // namespace

void BindAnnotations(nb::module_& module) {
  BindCoco(module);
  BindProposals(module);
  BindVos(module);
}

}  // namespace framefeed::python
