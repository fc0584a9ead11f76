"""What orders share: requests, draws and each rank's share."""

load("//tools/build:defs.bzl", "ff_library", "ff_proto", "ff_test")

package(default_visibility = ["//:from_sampling"])

ff_proto(name = "scaling_proto")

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
    name = "urn",
    deps = ["//core:random"],
)

ff_library(
    name = "epoch_draws",
    srcs = [],
    deps = ["//core:random"],
)

ff_library(
    name = "neighbours",
    srcs = [],
    deps = ["//sampling:order"],
)

ff_test(
    name = "neighbours_test",
    deps = [":neighbours"],
)

ff_library(
    name = "packing",
    deps = [
        "//core:random",
        "//sampling:order",
    ],
)

ff_library(
    name = "rank_share",
    srcs = [
        "budget_share.cc",
        "rank_share.cc",
    ],
    hdrs = [
        "budget_share.h",
        "rank_share.h",
    ],
    deps = ["//sampling:order"],
)
