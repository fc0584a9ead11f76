"""From a config to batches, as pure functions: the spec, the schedule and the steps. No threads."""

load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_proto", "ff_test")

package(default_visibility = ["//:from_pipeline"])

ff_library(
    name = "meta_secrets",
    implementation_deps = [
        "//core:secrets",
        "//io:location",
    ],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "rank_choice",
    implementation_deps = ["//core:status"],
    deps = ["//third_party/abseil"],
)

ff_library(
    name = "process",
    srcs = [],
)

ff_library(
    name = "spec",
    implementation_deps = [
        ":rank_choice",
        "//core:limits",
        "//core/config:registry_internals",
        "//core/threads:cpu_count",
        "//io:known_files",
        "//io/caches:disk_cache",
        "//kernels/gpu",
        "//sampling:all_orders",
        "//transforms/base:sequence",
        "//transforms/base:view_count",
    ],
    precompiled = "protobuf",
    deps = [
        ":batch_transform",
        ":collator",
        ":loader_config_proto",
        ":process",
        "//core:resources",
        "//datasets:dataset",
        "//sampling:order",
        "//transforms:transform",
    ],
)

ff_library(
    name = "step",
    srcs = [],
    deps = [
        ":batch",
        ":loader_state",
        "//sampling/orders:request",
    ],
)

ff_library(
    name = "schedule",
    implementation_deps = [
        "//core:limits",
        "//sampling/orders:epoch_draws",
        "//sampling/orders:neighbours",
        "//sampling/orders:rank_share",
    ],
    precompiled = "protobuf",
    deps = [
        ":spec",
        ":step",
    ],
)

ff_library(
    name = "sharing",
    deps = [
        "//core/data:sample",
        "//render",
    ],
)

ff_library(
    name = "pipeline",
    srcs = [
        "pipeline.cc",
        "step_maker.cc",
    ],
    implementation_deps = [
        ":batch_builder",
        ":meta_secrets",
        ":padding",
        ":real_rows",
        ":sharing",
        "//core:bad_sample",
        "//core:secrets",
        "//core/data:lists",
        "//datasets:user_steps",
        "//kernels/gpu",
        "//render:shared_frames",
        "//transforms/base:finish_tracks",
    ],
    precompiled = "protobuf",
    deps = [
        ":spec",
        ":step",
    ],
)

ff_test(
    name = "schedule_test",
    deps = [
        ":config_file",
        ":pipeline",
        ":schedule",
        "//core:options_proto",
        "//core/config:registry",
    ],
)

ff_proto(
    name = "loader_config_proto",
    deps = ["//core:options_proto"],
)

ff_library(
    name = "config_file",
    implementation_deps = [
        "//core/config",
        "//io:byte_source",
        "//io:location",
    ],
    precompiled = "protobuf",
    visibility = PUBLIC,
    deps = [
        ":loader_config_proto",
        "//core:status",
    ],
)

ff_library(
    name = "batch",
    srcs = [],
    visibility = PUBLIC,
    deps = ["//core/data:sample"],
)

ff_library(
    name = "batch_transform",
    srcs = [],
    visibility = PUBLIC,
    deps = [
        ":batch",
        "//core:random",
    ],
)

ff_library(
    name = "collator",
    srcs = [],
    deps = [
        ":batch",
        "//core:random",
    ],
)

ff_library(
    name = "padding",
    implementation_deps = [
        "//core/data:lists",
        "//transforms:picture_edits",
        "//transforms/base:dense_maps",
    ],
    deps = ["//core/data:sample"],
)

ff_library(
    name = "real_rows",
    implementation_deps = ["//core:status"],
    deps = [":step"],
)

ff_library(
    name = "batch_builder",
    implementation_deps = [
        ":padding",
        "//core/data:clip_facts",
        "//core/data:lists",
        "//core/threads:work_meter",
        "//kernels/gpu:device_tensor",
        "//transforms/base:annotation_axes",
        "//transforms/base:dense_maps",
    ],
    deps = [
        ":batch",
        "//render",
    ],
)

ff_library(
    name = "loader_state",
    srcs = [],
    deps = ["//core:status"],
)
