#include "framefeed/table/listing/folder_metadata.h"

#include <algorithm>
#include <filesystem>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "framefeed/core/status.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/location.h"
#include "framefeed/io/parquet/parquet_footer.h"

namespace framefeed::internal {
namespace {

using Names = std::vector<std::string>;

// The names of its columns are among these. Other programs' files of the same name need not parse.
absl::StatusOr<Names> FirstWordsOf(const std::string& path, const Resources& resources) {
  FF_ASSIGN_OR_RETURN(const auto file, OpenFile(path, resources));
  Names words;
  if (path.ends_with(".parquet")) {
    FF_ASSIGN_OR_RETURN(const auto footer, WithContext(ParquetFooter::Read(*file), path));
    for (const ParquetColumn& column : footer.columns) words.push_back(column.name);
    return words;
  }
  std::string start(std::min<int64_t>(file->size(), 1 << 20), '\0');
  FF_RETURN_IF_ERROR(file->ReadAt(0, std::as_writable_bytes(std::span(start))).status());
  start.resize(std::min(start.size(), start.find('\n', start.find_first_not_of("\r\n"))));
  words = absl::StrSplit(start, absl::ByAnyChar("\xEF\xBB\xBF\",;\t\r\n "), absl::SkipEmpty());
  return words;
}

}  // namespace

bool IsMetadataName(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name == "metadata.jsonl" || name == "metadata.csv" || name == "metadata.parquet";
}

absl::StatusOr<std::optional<FileTable>> ReadFolderMetadata(const std::string& root,
                                                            std::span<const std::string> files,
                                                            ListOptions options) {
  std::vector<ListFile> lists;
  for (const std::string& file : files) {
    if (IsMetadataName(file)) lists.push_back({JoinListed(root, file), ParentPath(file)});
  }
  if (lists.empty()) return std::nullopt;
  std::ranges::stable_sort(lists, {}, &ListFile::folder);
  FF_ASSIGN_OR_RETURN(const Names words, FirstWordsOf(lists[0].path, options.resources));
  const Names wanted = {"file_name", absl::StrCat(options.media.noun, "_file_name")};
  const auto column = std::ranges::find_first_of(wanted, words);
  if (column == wanted.end()) {
    Warn({Warning::Kind::kLeftOut, lists[0].path, "it has no column file_name, so it is not used",
          "give it as `list` if it describes the samples"});
    return std::nullopt;
  }
  if (const auto twin = std::ranges::adjacent_find(lists, {}, &ListFile::folder);
      twin != lists.end())
    return InvalidArgument(twin->path, ": it and ", twin[1].path,
                           " both describe one folder; give the one that is meant as `list`");

  if (options.columns.empty())
    options.column_names.emplace(options.column_names.begin(), "path", *column);
  options.path_template.clear();
  options.may_lack_labels = true;
  FF_ASSIGN_OR_RETURN(FileTable table,
                      ReadFileLists(lists, options, lists.size() == 1 ? lists[0].path : root));
  // Paths are then spelled as a listing of the root spells them.
  StringColumn paths;
  for (int64_t row = 0; row < table.paths.size(); ++row) {
    std::string path(table.paths[row]);
    if (!IsUrl(path) && path.find("..") == path.npos)
      path = std::filesystem::path(path).lexically_normal();
    paths.Add(path);
  }
  table.paths = std::move(paths);
  table.is_from_metadata = true;
  return table;
}

}  // namespace framefeed::internal
