"""The registry, and configs from their text to their options messages."""

load("//tools/build:defs.bzl", "PUBLIC", "ff_library")

package(default_visibility = ["//:from_core"])

# Public only because the code that is generated for a consumer's proto includes it.
ff_library(
    name = "proto_comments",
    srcs = [],
    visibility = PUBLIC,
)

ff_library(
    name = "registry_internals",
    srcs = [
        "component_table.cc",
        "option_rules.cc",
        "registry.cc",
        "unused_options.cc",
        "yaml_converter.cc",
    ],
    hdrs = [
        "component_table.h",
        "option_rules.h",
        "registry.h",
        "unused_options.h",
        "yaml_converter.h",
    ],
    implementation_deps = [
        "//core:joined_shards",
        "//core:yaml_documents",
    ],
    precompiled = "protobuf",
    deps = [
        "//core:limits",
        "//core:options_proto",
        "//core:resources",
        "//core:status",
        "//core:text",
        "//core:warnings",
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
        "//core:resources",
        "//core:status",
        "//third_party/protobuf",
    ],
)

ff_library(
    name = "config",
    precompiled = "protobuf",
    deps = [
        ":registry_internals",
        "//core:limits",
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
    name = "json_schema",
    precompiled = "protobuf",
    deps = [":options_description"],
)

ff_library(
    name = "python_classes",
    precompiled = "protobuf",
    deps = [":options_description"],
)
