load("//tools/build:defs.bzl", "ff_library")

ff_library(
    name = "shown_frames",
    implementation_deps = ["//transforms:picture_edits"],
    deps = ["//core/data:picture"],
)

ff_library(
    name = "contact_sheet",
    implementation_deps = [
        ":shown_frames",
        "//third_party/opencv",
    ],
    visibility = ["//tools/command:__pkg__"],
    deps = ["//core/data:sample"],
)
