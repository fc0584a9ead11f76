#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/table/listing/file_table.h"
#include "framefeed/table/listing/label_numbering.h"
#include "framefeed/table/listing/media.h"
#include "framefeed/table/listing/typed_rows.h"

namespace framefeed::internal {

// Which of a root's videos and folders of frames are samples.
enum class ClipsFrom { kUnstated, kVideos, kFrameFolders, kBoth };

// As in VideoClipsOptions.
struct ListOptions {
  std::vector<std::string> columns;
  std::vector<std::string> classes;
  bool multi_label = false;
  Media media = kVideos;
  std::vector<std::pair<std::string, std::string>> column_names = {};
  std::string path_template = "";
  ClassOrder class_order = ClassOrder::kUnstated;
  ClipsFrom clips_from = ClipsFrom::kUnstated;
  Resources resources = {};
  bool may_lack_labels = false;  // The caller has another source of labels for `classes`.
};

// Reads a list of files as docs/datasets.md describes it. Errors give the line, and warnings the
// file's name.
absl::StatusOr<FileTable> ReadFileList(const ByteSource& file, const ListOptions& options);

inline absl::StatusOr<FileTable> ParseFileList(std::string_view text, const ListOptions& options,
                                               const std::string& name = "") {
  return ReadFileList(*MemorySource(name, text, nullptr), options);
}

struct ListFile {
  std::string path;
  std::string folder = "";  // It is put before the list's relative paths.
};

// Reads lists with the same columns as one. Errors name the list that is at fault, or else `name`.
// Requires at least one.
absl::StatusOr<FileTable> ReadFileLists(std::span<const ListFile> lists, const ListOptions& options,
                                        const std::string& name);

absl::StatusOr<FileTable> TableOfRows(TypedRows& rows, const ListOptions& options,
                                      const std::string& name);

}  // namespace framefeed::internal
