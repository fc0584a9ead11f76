"""From a config to batches, as pure functions: the spec, the schedule and the steps. No threads."""

load("//tools/build:defs.bzl", "ff_library", "ff_test")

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
    name = "spec",
    implementation_deps = [
        ":rank_choice",
        "//core:limits",
        "//core/config:registry_internals",
        "//core/threads:cpu_count",
        "//kernels/gpu",
        "//sampling:all_orders",
        "//transforms:sequence",
        "//transforms:view_count",
    ],
    precompiled = "protobuf",
    deps = [
        "//datasets:dataset",
        "//loader:batch_transform",
        "//loader:loader_config_proto",
        "//sampling:order",
        "//transforms:transform",
    ],
)

ff_library(
    name = "step",
    srcs = [],
    deps = [
        "//loader:batch",
        "//loader:loader_state",
        "//sampling:request",
    ],
)

ff_library(
    name = "schedule",
    implementation_deps = [
        "//core:limits",
        "//sampling:epoch_draws",
        "//sampling:rank_share",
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
        ":meta_secrets",
        ":sharing",
        "//core:bad_sample",
        "//core:secrets",
        "//datasets:user_steps",
        "//loader:batch_builder",
        "//loader:padding",
        "//render:shared_frames",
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
        ":pipeline",
        ":schedule",
        "//core:options_proto",
        "//core/config:registry",
        "//loader:config_file",
    ],
)
