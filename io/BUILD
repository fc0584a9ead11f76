load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_proto", "ff_test")

package(default_visibility = ["//:from_io"])

ff_library(
    name = "source_interface",
    srcs = [],
    deps = ["//core:status"],
)

ff_library(
    name = "local_file",
    implementation_deps = ["//core/threads:work_meter"],
    deps = [":source_interface"],
)

ff_library(
    name = "file_system",
    implementation_deps = [
        ":location",
        "//core:growing_list",
    ],
    deps = [":source_interface"],
)

ff_library(
    name = "tar_index",
    implementation_deps = [
        "//core:limits",
        "//core/threads:interrupt",
    ],
    deps = [":source_interface"],
)

ff_library(
    name = "tar_file",
    implementation_deps = [
        ":known_files",
        ":location",
        ":saved_tar_index",
        "//core:text_hash",
    ],
    deps = [":tar_index"],
)

ff_library(
    name = "byte_source",
    implementation_deps = [
        ":file_system",
        ":local_file",
        ":location",
        ":tar_file",
        "//core/data:huge_pages",
        "//core/threads:work_meter",
    ],
    deps = [":source_interface"],
)

ff_library(
    name = "frame_names",
    implementation_deps = [":list_files"],
    deps = ["//core:status"],
)

ff_library(
    name = "list_files",
    implementation_deps = [
        ":byte_source",
        ":file_system",
        ":location",
        ":tar_file",
    ],
    deps = [
        "//core:status",
        "//core/threads:interrupt",
    ],
)

ff_library(
    name = "write_file",
    implementation_deps = [
        ":location",
        "//core:status",
    ],
    deps = ["//third_party/abseil"],
)

ff_test(
    name = "files_test",
    deps = [
        ":byte_source",
        ":list_files",
        ":write_file",
    ],
)

ff_library(
    name = "field_reader",
    deps = [":byte_source"],
)

ff_library(
    name = "zip_archive",
    implementation_deps = [
        ":field_reader",
        "//third_party/zlib",
    ],
    deps = [":byte_source"],
)

ff_library(
    name = "remote_source",
    implementation_deps = [
        ":block_cache",
        ":known_files",
        ":location",
        ":tar_file",
        "//core:text_hash",
        "//core:wall_clock",
        "//core/threads:per_process",
        "//core/threads:work_meter",
    ],
    deps = [":byte_source"],
)

ff_library(
    name = "xml_text",
    implementation_deps = ["//third_party/abseil"],
)

ff_library(
    name = "http_transfer",
    implementation_deps = [
        ":location",
        "//core:limits",
        "//core:version",
        "//core/threads:interrupt",
        "//core/threads:per_process",
        "//third_party/curl",
    ],
    deps = [":remote_source"],
)

ff_library(
    name = "early_requests",
    implementation_deps = [
        ":http_waits",
        "//core:lru_cache",
        "//core/threads:per_process",
    ],
    deps = [":http_transfer"],
)

ff_library(
    name = "http_client",
    implementation_deps = [
        ":early_requests",
        ":environment",
        ":http_object",
        ":http_waits",
        ":location",
        ":xml_text",
        "//core:limits",
        "//core:lru_cache",
        "//core/threads:per_process",
    ],
    deps = [
        ":file_system",
        ":http_transfer",
    ],
)

ff_library(
    name = "http",
    hdrs = [],
    implementation_deps = [":http_client"],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "s3",
    hdrs = [],
    implementation_deps = [
        ":environment",
        ":file_system",
        ":http_object",
        ":location",
        ":s3_signing",
        ":xml_text",
    ],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "all_sources",
    srcs = [],
    hdrs = [],
    visibility = PUBLIC,
    deps = [
        ":http",
        ":s3",
    ],
)

ff_test(
    name = "tar_file_test",
    data = ["//tests/formats:tar_table_v1.table"],
    deps = [
        ":byte_source",
        ":known_files",
        ":list_files",
        ":saved_tar_index",
        ":tar_file",
        "//core:random",
        "//tests/support:counting_source",
    ],
)

ff_test(
    name = "remote_source_test",
    deps = [
        ":remote_source",
        "//core:random",
    ],
)

ff_test(
    name = "http_test",
    deps = [
        ":all_sources",
        ":byte_source",
        ":http_waits",
        ":list_files",
    ],
)

ff_library(
    name = "location",
    implementation_deps = ["//third_party/abseil"],
)

ff_test(
    name = "location_test",
    deps = [":location"],
)

ff_library(
    name = "npy_array",
    deps = ["//core:status"],
)

ff_library(
    name = "file_lock",
    implementation_deps = [
        ":location",
        "//core/threads:interrupt",
    ],
    deps = ["//core:status"],
)

ff_library(
    name = "cache_folder",
    implementation_deps = [
        ":file_lock",
        ":local_file",
        ":write_file",
    ],
    deps = [
        "//core:status",
        "//core/threads:per_process",
    ],
)

ff_library(
    name = "iso_boxes",
    deps = [":field_reader"],
)

ff_library(
    name = "known_files",
    implementation_deps = ["//core:wall_clock"],
    deps = [
        ":cache_folder",
        "//core:shared_cache",
    ],
)

ff_proto(name = "saved_tar_index_proto")

ff_library(
    name = "saved_tar_index",
    implementation_deps = [":saved_tar_index_proto"],
    precompiled = "protobuf",
    deps = [":tar_index"],
)

ff_library(
    name = "environment",
    deps = ["//core:status"],
)

ff_library(
    name = "slot_file",
    implementation_deps = ["//core:wall_clock"],
    deps = [
        "//core:status",
        "//core/threads:per_process",
    ],
)

ff_test(
    name = "slot_file_test",
    deps = [
        ":slot_file",
        "//core:random",
    ],
)

ff_library(
    name = "block_cache",
    implementation_deps = [
        ":environment",
        ":location",
        ":slot_file",
        "//core:lru_cache",
        "//core:shared_cache",
        "//core:text_hash",
        "//core:warnings",
    ],
    deps = ["//core:status"],
)

ff_library(
    name = "http_waits",
    implementation_deps = [
        "//core:random",
        "//core:warnings",
        "//core/threads:interrupt",
        "//core/threads:per_process",
        "//third_party/curl",
    ],
    deps = [":http_transfer"],
)

ff_library(
    name = "http_object",
    deps = [":http_transfer"],
)

ff_library(
    name = "aws_providers",
    implementation_deps = [
        ":environment",
        ":http_transfer",
        "//core/threads:interrupt",
        "//third_party/aws",
    ],
    deps = ["//core:status"],
)

ff_library(
    name = "aws_keys",
    implementation_deps = [
        ":environment",
        "//core:shared_cache",
        "//core:wall_clock",
    ],
    deps = [":aws_providers"],
)

ff_library(
    name = "s3_signing",
    implementation_deps = [
        ":aws_keys",
        ":http_client",
        "//core/threads:per_process",
    ],
    deps = [":http_transfer"],
)
