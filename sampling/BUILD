load("//tools/build:defs.bzl", "PUBLIC", "ff_component", "ff_library", "ff_proto", "ff_test")
load("//tools/build:shared_tests.bzl", "ff_component_tests")

package(default_visibility = ["//:from_sampling"])

SAMPLERS = [
    "interval",
    "segment",
    "strided",
    "uniform",
]

ff_library(
    name = "frame_sampler",
    srcs = [],
    visibility = PUBLIC,
    deps = [
        "//core:random",
        "//core:status",
    ],
)

ff_proto(name = "mode_proto")

ff_library(
    name = "positions",
    deps = [":frame_sampler"],
)

[ff_component(
    name = sampler,
    proto_deps = [":mode_proto"],
    deps = [
        ":frame_sampler",
        ":positions",
    ],
) for sampler in SAMPLERS]

ff_library(
    name = "all_samplers",
    srcs = [],
    hdrs = [],
    visibility = PUBLIC,
    deps = SAMPLERS,
)

ff_library(
    name = "epoch_order",
    deps = [":group_sampler"],
)

ff_library(
    name = "clip_windows",
    deps = [
        "//core:status",
        "//core/data:rational",
    ],
)

ff_library(
    name = "frame_grid",
    visibility = PUBLIC,
    deps = ["//core:random"],
)

ff_component_tests(
    name = "sampler_tests",
    components = SAMPLERS,
    deps = ["//tests/support:samplers"],
)

ff_test(
    name = "orders_test",
    deps = [
        ":clip_windows",
        ":epoch_order",
        ":frame_grid",
    ],
)

ff_library(
    name = "group_sampler",
    visibility = PUBLIC,
    deps = ["//core:random"],
)

ff_library(
    name = "scale_choice",
    deps = [
        "//core:random",
        "//core/data:picture",
    ],
)
