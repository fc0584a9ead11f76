load("//tools/build:defs.bzl", "ff_component", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_component(
    name = "images",
    implementation_deps = [
        "//datasets:inspection",
        "//datasets/listing:labelled_files",
        "//decode:image_reader",
        "//decode/codecs:all_image_decoders",
    ],
    proto_deps = ["//transforms:color_proto"],
    deps = ["//datasets:dataset"],
)

ff_test(
    name = "images_test",
    deps = [
        ":images",
        "//decode:label_png",
    ],
)
