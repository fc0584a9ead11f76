load("//tools/build:defs.bzl", "ff_library")

ff_library(
    name = "progress_bar",
    deps = ["//third_party/abseil"],
)

ff_library(
    name = "batch_files",
    deps = [
        "//core:text",
        "//io:write_file",
        "//kernels/gpu:device_tensor",
        "//pipeline:batch",
    ],
)

ff_library(
    name = "verbs",
    srcs = [
        "cache.cc",
        "check.cc",
        "index.cc",
        "list.cc",
        "pack.cc",
        "preview.cc",
        "probe.cc",
        "run.cc",
        "schema.cc",
        "template.cc",
        "verbs.cc",
    ],
    implementation_deps = [
        ":batch_files",
        ":check_config",
        ":progress_bar",
        "//core:bad_sample",
        "//core:warnings",
        "//core/config",
        "//core/config:config_template",
        "//core/config:json_schema",
        "//core/threads:cpu_count",
        "//core/threads:ordered_workers",
        "//datasets:all_datasets",
        "//decode:label_png",
        "//decode:video_reader",
        "//io:all_sources",
        "//io:known_files",
        "//io:list_files",
        "//io:location",
        "//io/caches:disk_cache",
        "//io/tar:tar_file",
        "//loader",
        "//loader/batch_transforms:mix_up",
        "//pipeline",
        "//sampling:all_samplers",
        "//table/listing:media",
        "//table/listing:shards",
        "//tools/command/pack:dataset_packer",
        "//tools/command/pack:leftovers",
        "//tools/command/pack:mp4_writer",
        "//tools/command/pack:pack_report",
        "//tools/command/pack:pack_video",
        "//tools/command/preview:draw_config",
        "//transforms:all_transforms",
    ],
    precompiled = "protobuf",
    deps = [
        "//core:status",
        "//tools/command/pack:pack_settings",
    ],
)

ff_library(
    name = "command",
    # Parsing arguments is not worth the time that optimising CLI11 takes.
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    implementation_deps = [
        ":verbs",
        "//core:limits",
        "//core:version",
        "//third_party/cli11",
    ],
    precompiled = None,
    # The Python package installs the same command.
    visibility = ["//:from_python"],
)

ff_library(
    name = "check_report",
    implementation_deps = [
        "//core:text",
    ],
    deps = [
        "//datasets:dataset",
        "//sampling/orders:request",
    ],
)

ff_library(
    name = "check_config",
    implementation_deps = [
        ":progress_bar",
        "//core:bad_sample",
        "//core:status_marks",
        "//core:warnings",
        "//core/threads:ordered_workers",
        "//datasets:inspection",
        "//loader:thread_executor",
        "//pipeline:batch_builder",
        "//sampling/orders:epoch_draws",
    ],
    precompiled = "protobuf",
    visibility = ["//:from_python"],
    deps = [
        ":check_report",
        "//pipeline:loader_config_proto",
    ],
)
