load("//tools/build:defs.bzl", "PUBLIC", "ff_component", "ff_library", "ff_test")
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
    "budget",
    "group_by_aspect_ratio",
    "multi_scale",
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

[ff_component(
    name = sampler,
    proto_deps = ["//sampling/frames:mode_proto"],
    deps = [
        ":frame_sampler",
        "//sampling/frames:positions",
    ],
) for sampler in SAMPLERS]

ff_library(
    name = "all_samplers",
    srcs = [],
    hdrs = [],
    visibility = PUBLIC,
    deps = SAMPLERS,
)

ff_component_tests(
    name = "sampler_tests",
    components = SAMPLERS,
    deps = ["//tests/support:samplers"],
)

ff_test(
    name = "orders_test",
    deps = [
        ":group_sampler",
        "//sampling/frames:clip_windows",
        "//sampling/frames:frame_grid",
    ],
)

ff_library(
    name = "group_sampler",
    visibility = PUBLIC,
    deps = ["//core:random"],
)

ff_library(
    name = "order",
    srcs = [],
    visibility = PUBLIC,
    deps = [
        "//core:status",
        "//sampling/orders:request",
        "//table",
    ],
)

[ff_component(
    name = order,
    implementation_deps = [
        ":group_sampler",
        "//core:warnings",
        "//sampling/orders:packing",
        "//sampling/orders:urn",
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

ff_component_tests(
    name = "order_tests",
    components = ORDERS,
    deps = [
        "//core:warnings",
        "//sampling/orders:rank_share",
        "//tests/support:tables",
    ],
)
