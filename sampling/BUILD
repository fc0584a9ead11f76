load("//tools/build:defs.bzl", "PUBLIC", "ff_component", "ff_library", "ff_proto", "ff_test")
load("//tools/build:shared_tests.bzl", "ff_component_tests")

package(default_visibility = ["//:from_sampling"])

SAMPLERS = [
    "approximate_key_frames",
    "by_rate",
    "interval",
    "segment",
    "strided",
    "uniform",
]

ORDERS = [
    "buckets",
    "group_by_aspect_ratio",
    "shuffle",
    "weighted",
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

ff_proto(name = "scaling_proto")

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
    name = "clip_windows",
    deps = [
        "//core:status",
        "//core/data:rational",
    ],
)

ff_library(
    name = "frame_grid",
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
        ":frame_grid",
        ":group_sampler",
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

ff_library(
    name = "request",
    srcs = [],
    deps = [
        "//core:random",
        "//core/data:sample",
    ],
)

ff_library(
    name = "order",
    srcs = [],
    visibility = PUBLIC,
    deps = [
        ":request",
        "//core:status",
        "//table",
    ],
)

ff_library(
    name = "urn",
    deps = ["//core:random"],
)

[ff_component(
    name = order,
    implementation_deps = [
        ":group_sampler",
        ":urn",
        "//core:warnings",
        "//table:shapes",
    ],
    deps = [":order"],
) for order in ORDERS]

ff_library(
    name = "all_orders",
    srcs = [],
    hdrs = [],
    visibility = PUBLIC,
    deps = ORDERS,
)

ff_library(
    name = "epoch_draws",
    srcs = [],
    deps = ["//core:random"],
)

ff_library(
    name = "rank_share",
    deps = [":order"],
)

ff_component_tests(
    name = "order_tests",
    components = ORDERS,
    deps = [
        "//core:warnings",
        "//tests/support:tables",
    ],
)
