load("//tools/build:defs.bzl", "ff_library")

ff_library(
    name = "progress_bar",
    deps = ["//third_party/abseil"],
)

ff_library(
    name = "batch_files",
    deps = [
        "//core:json_text",
        "//io:write_file",
        "//loader:batch",
    ],
)

ff_library(
    name = "command",
    srcs = [
        "command.cc",
        "index.cc",
        "list.cc",
        "pack.cc",
        "probe.cc",
        "run.cc",
        "template.cc",
    ],
    hdrs = [
        "command.h",
        "verbs.h",
    ],
    # Parsing arguments is not worth the time that optimising CLI11 takes.
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    implementation_deps = [
        ":batch_files",
        ":progress_bar",
        "//core:config_template",
        "//core:cpu_count",
        "//core:version",
        "//datasets:all_datasets",
        "//datasets/listing:media",
        "//decode:video_reader",
        "//io:list_files",
        "//loader",
        "//loader:ordered_workers",
        "//sampling:all_samplers",
        "//third_party/cli11",
        "//tools/command/pack:pack_video",
        "//transforms:all_transforms",
    ],
    # The Python package installs the same command.
    visibility = ["//:from_python"],
)
