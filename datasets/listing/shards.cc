#include "framefeed/datasets/listing/shards.h"

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/text.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"
#include "framefeed/io/tar_file.h"

namespace framefeed::internal {

namespace {

using Paths = std::vector<std::string>;

// Scanning mostly waits for storage.
constexpr int64_t kShardsScannedAtOnce = 16;

std::string_view KeyOf(std::string_view member) {
  return member.substr(0, member.find('.', member.rfind('/') + 1));
}

// Numbers keep the width of the range's first.
absl::Status Expand(const std::string& pattern, size_t from, Paths& paths) {
  const size_t open = pattern.find('{', from);
  if (open == pattern.npos) {
    paths.push_back(pattern);
    return std::ssize(paths) <= limits::kShards
               ? absl::OkStatus()
               : LimitExceeded("there are more than the limit of ", limits::kShards, " shards");
  }
  const size_t dots = pattern.find("..", open);
  const size_t close = pattern.find('}', open);
  uint32_t first = 0;
  uint32_t last = 0;
  if (close == pattern.npos || dots > close ||
      !absl::SimpleAtoi(pattern.substr(open + 1, dots - open - 1), &first) ||
      !absl::SimpleAtoi(pattern.substr(dots + 2, close - dots - 2), &last) || last < first) {
    return InvalidArgument(pattern, ": braces must hold a range, as in {000..127}");
  }
  for (int64_t number = first; number <= last; ++number) {
    FF_RETURN_IF_ERROR(Expand(absl::StrFormat("%s%0*d%s", pattern.substr(0, open), dots - open - 1,
                                              number, pattern.substr(close + 1)),
                              open, paths));
  }
  return absl::OkStatus();
}

absl::StatusOr<Paths> SamplesOf(const std::string& shard, const Media& media) {
  FF_ASSIGN_OR_RETURN(const Paths members, ListFiles(shard, media.is_name));
  if (members.empty()) return InvalidArgument(shard, ": there is no ", media.noun, " in it");
  Paths samples;
  for (size_t i = 0; i < members.size(); ++i) {
    if (i > 0 && KeyOf(members[i - 1]) == KeyOf(members[i])) {
      return InvalidArgument(shard, ": '", members[i - 1], "' and '", members[i],
                             "' belong to one sample, which can have only one ", media.noun,
                             "; to take each by itself, give the tar file as root");
    }
    samples.push_back(JoinPath(shard, members[i]));
  }
  return samples;
}

}  // namespace

absl::StatusOr<Paths> FindShards(const Paths& patterns) {
  static constexpr std::string_view kTar[] = {".tar"};
  static constexpr std::string_view kCompressed[] = {".gz", ".tgz", ".zst", ".xz", ".bz2"};
  Paths shards;
  for (const std::string& pattern : patterns) {
    if (HasExtension(pattern, kCompressed))
      return InvalidArgument(pattern,
                             ": shards must be plain tar files, so that they can be read in place");
    if (HasExtension(pattern, kTar)) {
      FF_RETURN_IF_ERROR(Expand(pattern, 0, shards));
      continue;
    }
    FF_ASSIGN_OR_RETURN(const Paths names, ListFiles(pattern, [](std::string_view name) {
                          return name.ends_with(kTar[0]);
                        }));
    if (names.empty())
      return InvalidArgument(pattern, ": there is no .tar file in it or its sub-folders");
    for (const std::string& name : names) shards.push_back(JoinPath(pattern, name));
  }
  return shards;
}

absl::StatusOr<FileTable> ListShards(const Paths& shards, const Media& media) {
  const int64_t count = std::ssize(shards);
  const auto listed = std::make_shared<std::vector<absl::StatusOr<Paths>>>(count);
  OrderedWorkers workers(
      static_cast<int>(std::min(count, kShardsScannedAtOnce)),
      [listed, shards, media](int64_t i) { (*listed)[i] = SamplesOf(shards[i], media); });
  workers.Allow(count);
  FileTable table;
  for (int64_t i = 0; i < count; ++i) {
    FF_RETURN_IF_ERROR(workers.Await(i + 1));
    FF_ASSIGN_OR_RETURN(const Paths samples, std::move((*listed)[i]));
    for (const std::string& path : samples) {
      table.paths.Add(path);
      table.label_ends.push_back(0);
    }
  }
  return table;
}

absl::StatusOr<std::map<std::string, std::string>> ReadShardTexts(const std::string& path) {
  std::map<std::string, std::string> texts;
  const std::optional<TarPath> tar = TarPath::Of(path);
  if (!tar) return texts;
  FF_ASSIGN_OR_RETURN(const auto archive, OpenFile(tar->archive));
  FF_ASSIGN_OR_RETURN(const auto index, IndexOfTar(*archive));
  for (const char* extension : {"cls", "txt", "json"}) {
    const TarIndex::Member* const member =
        index->Find(absl::StrCat(KeyOf(tar->member), ".", extension));
    if (member == nullptr) continue;
    if (member->size > limits::kShardTextBytes)
      return LimitExceeded(member->name, " is beyond the limit of ", limits::kShardTextBytes,
                           " bytes");
    std::string bytes(member->size, '\0');
    FF_RETURN_IF_ERROR(
        archive->ReadAt(member->offset, std::as_writable_bytes(std::span(bytes))).status());
    FF_ASSIGN_OR_RETURN(const std::string_view text, WithContext(Utf8Text(bytes), member->name));
    texts[extension] = absl::StripAsciiWhitespace(text);
  }
  return texts;
}

}  // namespace framefeed::internal
