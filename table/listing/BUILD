"""Tables from folders, lists and shards."""

load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//:from_table"])

ff_library(
    name = "string_column",
    srcs = [],
    deps = ["//core/data:huge_pages"],
)

ff_library(
    name = "file_table",
    srcs = [],
    deps = [
        ":string_column",
        "//table",
    ],
)

ff_library(
    name = "media",
    srcs = [],
    deps = ["//io:media_names"],
)

ff_library(
    name = "label_numbering",
    implementation_deps = ["//core:warnings"],
    deps = [
        ":file_table",
        "//core:limits",
        "//core:status",
        "//core:text",
    ],
)

ff_library(
    name = "row_reader",
    deps = [
        ":media",
        "//core:status",
    ],
)

ff_library(
    name = "file_list",
    implementation_deps = [
        ":declared_columns",
        ":json_rows",
        ":list_columns",
        ":list_dialect",
        ":stand_in_columns",
        ":table_builder",
        "//core:warnings",
        "//core/threads:ordered_workers",
        "//io:cell_path",
        "//io:location",
        "//table/arrow:parquet_rows",
    ],
    deps = [
        ":label_numbering",
        ":row_reader",
        ":typed_rows",
        "//core/threads:interrupt",
        "//io:byte_source",
    ],
)

ff_library(
    name = "labelled_files",
    implementation_deps = [
        ":class_folders",
        ":class_names",
        ":shards",
        ":splits",
        "//core:text",
        "//core:warnings",
        "//io:byte_source",
        "//io:cell_path",
        "//io:path_pattern",
    ],
    deps = [
        ":file_list",
        "//core/data:sample",
        "//io:known_files",
        "//io:location",
    ],
)

ff_test(
    name = "file_list_test",
    deps = [
        ":file_list",
        "//core:warnings",
    ],
)

ff_library(
    name = "shards",
    implementation_deps = [
        "//core:joined_shards",
        "//core:limits",
        "//core:text",
        "//core:warnings",
        "//core/threads:ordered_workers",
        "//io:byte_source",
        "//io:cell_path",
        "//io:known_files",
        "//io:list_files",
        "//io:location",
        "//io:path_pattern",
        "//io/caches:disk_cache",
        "//io/tar:tar_file",
    ],
    deps = [
        ":file_table",
        ":media",
        "//core:resources",
        "//core:status",
    ],
)

ff_library(
    name = "stray_media",
    implementation_deps = [
        ":media",
        "//core:warnings",
        "//io:location",
        "//io:media_names",
        "//io/formats:field_reader",
    ],
)

ff_library(
    name = "class_folders",
    implementation_deps = [
        ":folder_metadata",
        ":frame_folders",
        ":split_names",
        ":stray_media",
        "//core:warnings",
        "//io:cell_path",
        "//io:list_files",
        "//io:location",
        "//io:media_names",
    ],
    deps = [":file_list"],
)

ff_library(
    name = "list_columns",
    deps = [
        ":media",
        ":time_columns",
        "//core:status",
    ],
)

ff_library(
    name = "label_cells",
    implementation_deps = [":label_numbering"],
)

ff_library(
    name = "list_dialect",
    implementation_deps = [
        ":list_columns",
        ":row_reader",
    ],
    deps = [":media"],
)

ff_library(
    name = "typed_rows",
    srcs = [],
    deps = [
        ":file_table",
        "//core:resources",
        "//core:status",
    ],
)

ff_library(
    name = "json_rows",
    implementation_deps = [
        ":json_splitter",
        ":keyed_json",
        "//core:limits",
        "//core:text",
        "//core:warnings",
        "//core/threads:interrupt",
        "//third_party/simdjson",
    ],
    deps = [
        ":media",
        ":typed_rows",
        "//io:byte_source",
    ],
)

ff_library(
    name = "path_template",
    implementation_deps = [
        ":label_numbering",
        "//io:location",
    ],
    deps = ["//core:status"],
)

ff_library(
    name = "table_builder",
    implementation_deps = [
        ":label_cells",
        "//core:warnings",
        "//io:location",
    ],
    deps = [
        ":label_numbering",
        ":list_columns",
        ":path_template",
    ],
)

ff_library(
    name = "class_names",
    implementation_deps = [
        ":label_numbering",
        "//third_party/simdjson",
    ],
    deps = ["//core:status"],
)

ff_test(
    name = "json_rows_test",
    deps = [":file_list"],
)

ff_test(
    name = "path_template_test",
    deps = [":file_list"],
)

ff_test(
    name = "class_names_test",
    deps = [":class_names"],
)

ff_library(
    name = "json_splitter",
    implementation_deps = ["//core:limits"],
    deps = ["//io:byte_source"],
)

ff_library(
    name = "keyed_json",
    implementation_deps = [
        ":list_columns",
        ":time_columns",
        "//core:limits",
        "//core:text",
        "//core/threads:interrupt",
        "//third_party/simdjson",
    ],
    deps = [
        ":media",
        "//core:status",
    ],
)

ff_library(
    name = "time_columns",
    deps = ["//third_party/abseil"],
)

ff_library(
    name = "stand_in_columns",
    implementation_deps = [
        ":label_numbering",
        "//core:warnings",
    ],
    deps = [
        ":file_table",
        ":list_columns",
    ],
)

ff_test(
    name = "stand_in_columns_test",
    deps = [":file_list"],
)

ff_library(
    name = "frame_folders",
    implementation_deps = [
        "//io:location",
        "//io:media_names",
        "//third_party/abseil",
    ],
)

ff_test(
    name = "class_folders_test",
    deps = [":class_folders"],
)

ff_library(
    name = "splits",
    implementation_deps = [
        ":class_folders",
        ":folder_metadata",
        ":split_names",
        "//core:warnings",
        "//io:list_files",
        "//io:location",
        "//io:path_pattern",
    ],
    deps = [":file_list"],
)

ff_library(
    name = "declared_columns",
    implementation_deps = [
        "//core:text",
        "//core:warnings",
    ],
    deps = [
        ":list_columns",
        ":typed_rows",
    ],
)

ff_library(
    name = "split_names",
    implementation_deps = ["//third_party/abseil"],
)

ff_library(
    name = "folder_metadata",
    implementation_deps = [
        "//core:warnings",
        "//io:location",
        "//io/parquet:parquet_footer",
    ],
    deps = [":file_list"],
)
