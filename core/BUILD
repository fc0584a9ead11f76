load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_proto", "ff_test")

package(default_visibility = ["//:from_core"])

ff_library(
    name = "status",
    visibility = PUBLIC,
    deps = [
        ":secrets",
        "//third_party/abseil",
    ],
)

ff_library(
    name = "limits",
    srcs = [],
)

ff_library(
    name = "per_process",
    srcs = [],
)

ff_library(
    name = "lru_cache",
    srcs = [],
)

ff_library(
    name = "json_text",
    srcs = [],
    deps = ["//third_party/abseil"],
)

ff_library(name = "cpu_count")

ff_library(
    name = "interrupt",
    visibility = PUBLIC,
    deps = ["//third_party/abseil"],
)

ff_library(
    name = "random",
    srcs = [],
    visibility = PUBLIC,
)

ff_library(
    name = "rational",
    srcs = [],
    visibility = PUBLIC,
)

ff_library(
    name = "tensor",
    srcs = [
        "buffer_pool.cc",
        "tensor.cc",
    ],
    hdrs = [
        "buffer_pool.h",
        "tensor.h",
    ],
    implementation_deps = [":huge_pages"],
    visibility = PUBLIC,
    deps = [
        ":limits",
        ":per_process",
        ":status",
    ],
)

ff_library(
    name = "picture",
    srcs = [
        "picture.cc",
        "pixel_source.cc",
    ],
    hdrs = [
        "picture.h",
        "pixel_source.h",
    ],
    implementation_deps = [":work_meter"],
    visibility = PUBLIC,
    deps = [
        ":limits",
        ":status",
        ":tensor",
    ],
)

ff_library(
    name = "sample",
    srcs = [],
    visibility = PUBLIC,
    deps = [
        ":picture",
        ":tensor",
    ],
)

# Public only because every generated proto source includes it.
ff_library(
    name = "proto_comments",
    srcs = [],
    visibility = PUBLIC,
)

ff_proto(
    name = "options_proto",
    visibility = PUBLIC,
)

ff_library(
    name = "registry_internals",
    srcs = [
        "component_table.cc",
        "option_rules.cc",
        "registry.cc",
        "yaml_converter.cc",
    ],
    hdrs = [
        "component_table.h",
        "option_rules.h",
        "registry.h",
        "yaml_converter.h",
    ],
    precompiled = "protobuf",
    deps = [
        ":json_text",
        ":limits",
        ":options_proto",
        ":status",
        "//third_party/protobuf",
        "//third_party/yaml_cpp",
    ],
)

ff_library(
    name = "registry",
    srcs = [],
    implementation_deps = [":registry_internals"],
    visibility = PUBLIC,
    deps = [
        ":status",
        "//third_party/protobuf",
    ],
)

ff_library(
    name = "config",
    precompiled = "protobuf",
    deps = [
        ":limits",
        ":registry_internals",
    ],
)

ff_library(
    name = "options_description",
    precompiled = "protobuf",
    deps = [
        ":proto_comments",
        ":registry_internals",
    ],
)

ff_library(
    name = "config_template",
    precompiled = "protobuf",
    deps = [":options_description"],
)

ff_library(
    name = "version",
    srcs = [],
)

ff_test(
    name = "basics_test",
    deps = [
        ":cpu_count",
        ":interrupt",
        ":lru_cache",
        ":random",
    ],
)

ff_library(
    name = "ordered_workers",
    linkopts = ["-pthread"],
    deps = [
        ":interrupt",
        ":status",
    ],
)

ff_library(name = "work_meter")

ff_library(name = "huge_pages")

ff_library(
    name = "growing_list",
    srcs = [],
)

ff_library(
    name = "secrets",
    implementation_deps = [
        ":growing_list",
        "//third_party/abseil",
    ],
)

ff_test(
    name = "secrets_test",
    deps = [":status"],
)
