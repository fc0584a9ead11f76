#include "framefeed/table/listing/shards.h"

#include <algorithm>
#include <functional>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "framefeed/core/joined_shards.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/text.h"
#include "framefeed/core/threads/ordered_workers.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/byte_source.h"
#include "framefeed/io/caches/disk_cache.h"
#include "framefeed/io/cell_path.h"
#include "framefeed/io/list_files.h"
#include "framefeed/io/location.h"
#include "framefeed/io/path_pattern.h"
#include "framefeed/io/tar/tar_file.h"

namespace framefeed::internal {

namespace {

using Paths = std::vector<std::string>;

// Scanning mostly waits for storage.
constexpr int64_t kShardsScannedAtOnce = 16;

// WebDataset keeps what is about a whole shard under names such as __meta__.
bool IsAboutTheShard(std::string_view member) {
  const std::string_view first = member.substr(0, member.find('/'));
  return first.size() >= 4 && first.starts_with("__") && first.ends_with("__");
}

using Members = std::vector<const TarIndex::Member*>;

std::string_view StemOf(std::string_view name) { return name.substr(0, name.rfind('.')); }

// For a name with several dots, such as take.2.mp4, the members that differ only in their last
// extension, and what WebDataset's key has besides. Empty unless there is such a member that is no
// video or image, which shows that the dots belong to the name.
Members MembersWithDottedName(const TarIndex& index, const TarIndex::Member& main,
                              const Media& media) {
  const std::string_view stem = StemOf(main.name);
  const std::string_view key = KeyOfMember(main.name);
  Members members;
  if (stem == key) return members;
  for (const TarIndex::Member& other : index.StartingWith(absl::StrCat(stem, "."))) {
    if (StemOf(other.name) == stem) members.push_back(&other);
  }
  if (std::ranges::all_of(members, media.is_name, &TarIndex::Member::name)) return {};
  for (const std::string_view extension : kTextExtensions) {
    if (const auto* shared = index.Find(absl::StrCat(key, ".", extension)))
      members.push_back(shared);
  }
  std::ranges::sort(members, {}, &TarIndex::Member::number);
  return members;
}

// The members with the name or key of `main`. One that recurs with another video or image starts a
// new sample, and only then must a sample's members lie side by side.
Members MembersOfSample(const TarIndex& index, const TarIndex::Member& main, const Media& media) {
  Members all = MembersWithDottedName(index, main, media);
  if (all.empty()) all = index.WithKeyOf(main);
  if (std::ranges::count_if(all, media.is_name, &TarIndex::Member::name) < 2) return all;
  const int64_t place = std::ranges::find(all, &main) - all.begin();
  Members beside;
  for (int64_t i = 0; i < std::ssize(all); ++i) {
    if (all[i]->number - main.number == i - place) beside.push_back(all[i]);
  }
  return beside;
}

// The members with one extension, by what they give the sample. The member with the name of `main`
// or its key gives `extension`, and so does a sole one such as 7.caption.txt. Others, such as
// 7.en.txt beside 7.de.txt, give all that follows their key.
std::map<std::string, const TarIndex::Member*> TextsWith(std::string_view extension,
                                                         const Members& members,
                                                         const TarIndex::Member& main) {
  Members found;
  std::ranges::copy_if(members, std::back_inserter(found), [&](const TarIndex::Member* member) {
    return absl::EndsWithIgnoreCase(member->name, absl::StrCat(".", extension));
  });
  const std::string_view key = KeyOfMember(main.name);
  std::map<std::string, const TarIndex::Member*> texts;
  for (const TarIndex::Member* member : found) {
    const std::string_view stem = StemOf(member->name);
    if (found.size() == 1 || stem == StemOf(main.name)) {
      texts[std::string(extension)] = member;
    } else if (stem == key) {
      texts.try_emplace(std::string(extension), member);
    } else {
      texts[absl::AsciiStrToLower(member->name.substr(key.size() + 1))] = member;
    }
  }
  return texts;
}

absl::StatusOr<std::string> ReadText(const ByteSource& archive, const TarIndex& index,
                                     const TarIndex::Member& member, const Resources& resources) {
  if (member.size > limits::kShardTextBytes)
    return LimitExceeded(member.name, " is beyond the limit of ", limits::kShardTextBytes,
                         " bytes");
  const auto read = [&]() -> absl::StatusOr<std::string> {
    if (member.has_content()) return member.content;
    AnnounceSample(archive, index, member);
    std::string bytes(member.size, '\0');
    FF_RETURN_IF_ERROR(
        archive.ReadAt(member.offset, std::as_writable_bytes(std::span(bytes))).status());
    return bytes;
  };
  // A caption would otherwise cost a request, though the cache has its picture.
  const bool is_kept = resources.cache && !member.has_content() && IsUrl(archive.name());
  const std::optional<CacheKey> key = is_kept ? CacheKey::Of(archive, "") : std::nullopt;
  FF_ASSIGN_OR_RETURN(
      const std::string bytes,
      key ? resources.cache->FindOrMake(key->With(absl::StrCat("text at ", member.offset)), read)
          : read());
  FF_ASSIGN_OR_RETURN(const std::string_view text, WithContext(Utf8Text(bytes), member.name));
  return std::string(absl::StripAsciiWhitespace(text));
}

absl::StatusOr<std::shared_ptr<const TarIndex>> IndexOfShard(const std::string& path,
                                                             const Resources& resources) {
  FF_ASSIGN_OR_RETURN(const auto archive, OpenFile(path, resources));
  return IndexOfTar(*archive, resources);
}

absl::StatusOr<Paths> SamplesOf(const std::string& shard, const Media& media,
                                const Resources& resources) {
  FF_ASSIGN_OR_RETURN(const Paths names, ListFiles(shard, media.is_name, resources));
  FF_ASSIGN_OR_RETURN(const auto index, IndexOfShard(shard, resources));
  Paths samples;
  for (const std::string& name : names) {
    for (const TarIndex::Member& main : index->StartingWith(name)) {
      if (main.name != name || IsAboutTheShard(name)) break;
      for (const TarIndex::Member* other : MembersOfSample(*index, main, media)) {
        if (other == &main || !media.is_name(other->name)) continue;
        return InvalidArgument(shard, ": '", name, "' and '", other->name,
                               "' belong to one sample, which can have only one ", media.noun,
                               "; to take each by itself, give the tar file as root");
      }
      samples.push_back(JoinPath(shard, index->UniqueName(main)));
    }
  }
  return samples;
}

// `path` has no braces left to expand.
absl::StatusOr<Paths> ShardsAt(const std::string& path) {
  static constexpr std::string_view kTar[] = {".tar"};
  static constexpr std::string_view kCompressed[] = {".gz", ".tgz", ".zst", ".xz", ".bz2"};
  const auto is_tar = [](std::string_view name) { return name.ends_with(kTar[0]); };
  if (HasExtension(path, kCompressed))
    return InvalidArgument(path,
                           ": shards must be plain tar files, so that they can be read in place");
  if (CellPath::CanLeadInto(path))
    return InvalidArgument(path, ": shards are tar files; give Parquet files as `list`");
  if (HasExtension(path, kTar)) return ExpandWildcards(path);
  if (HasWildcards(path)) {
    FF_ASSIGN_OR_RETURN(Paths found, ExpandWildcards(path));
    std::erase_if(found, std::not_fn(is_tar));
    if (found.empty()) return InvalidArgument(path, ": no .tar file matches this pattern");
    return found;
  }
  FF_ASSIGN_OR_RETURN(Paths found, ListFiles(path, is_tar));
  if (found.empty())
    return InvalidArgument(path, ": there is no .tar file in it or its sub-folders");
  for (std::string& name : found) name = JoinListed(path, name);
  return found;
}

absl::Status AddShards(const std::string& pattern, Paths& shards) {
  FF_ASSIGN_OR_RETURN(const Paths paths, ExpandBracesOfPath(pattern));
  for (const std::string& path : paths) {
    FF_ASSIGN_OR_RETURN(const Paths found, ShardsAt(path));
    if (std::ssize(shards) + std::ssize(found) > limits::kShards)
      return LimitExceeded("there are more than the limit of ", limits::kShards, " shards");
    shards.insert(shards.end(), found.begin(), found.end());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Paths> FindShards(const Paths& patterns) {
  Paths shards;
  for (const std::string& joined : patterns) {
    for (const std::string& pattern : SplitJoinedShards(joined))
      FF_RETURN_IF_ERROR(AddShards(pattern, shards));
  }
  return shards;
}

absl::StatusOr<FileTable> ListShards(const Paths& shards, const Media& media,
                                     const Resources& resources) {
  const int64_t count = std::ssize(shards);
  const auto listed = std::make_shared<std::vector<absl::StatusOr<Paths>>>(count);
  OrderedWorkers workers(static_cast<int>(std::min(count, kShardsScannedAtOnce)),
                         [listed, shards, media, resources](int64_t i) {
                           (*listed)[i] = SamplesOf(shards[i], media, resources);
                         });
  workers.Allow(count);
  FileTable table;
  Paths without_samples;
  for (int64_t i = 0; i < count; ++i) {
    FF_RETURN_IF_ERROR(workers.Await(i + 1));
    FF_ASSIGN_OR_RETURN(const Paths samples, std::move((*listed)[i]));
    if (samples.empty()) without_samples.push_back(shards[i]);
    for (const std::string& path : samples) {
      table.paths.Add(path);
      table.label_ends.push_back(0);
    }
  }
  if (without_samples.empty()) return table;
  const std::string fault = absl::StrCat("there is no ", media.noun, " in it");
  if (without_samples.size() == shards.size())
    return InvalidArgument(shards[0], ": ", fault, count > 1 ? ", nor in any other shard" : "");
  Warn(
      {Warning::Kind::kLeftOut, without_samples[0],
       absl::StrCat(fault, "; shards that give no sample: ", without_samples.size(), " of ", count),
       "check that they were written in full, or leave them out"});
  return table;
}

absl::StatusOr<std::map<std::string, std::string>> ReadShardTexts(
    const std::string& path, const Media& media, std::span<const std::string_view> extensions,
    const Resources& resources) {
  std::map<std::string, std::string> texts;
  const std::optional<TarPath> tar = TarPath::Of(path);
  if (!tar) return texts;
  FF_ASSIGN_OR_RETURN(const auto archive, OpenFile(tar->archive, resources));
  FF_ASSIGN_OR_RETURN(const auto index, IndexOfTar(*archive, resources));
  const TarIndex::Member* const main = index->Find(tar->member);
  if (main == nullptr) return texts;
  const Members members = MembersOfSample(*index, *main, media);
  for (const std::string_view extension : extensions) {
    const auto found = TextsWith(extension, members, *main);
    if (extension == "cls" && !found.empty() && !found.contains("cls"))
      return InvalidArgument("its sample has several labels, such as ", found.begin()->second->name,
                             "; call the one that is meant ", StemOf(main->name), ".cls");
    for (const auto& [name, member] : found) {
      FF_ASSIGN_OR_RETURN(texts[name], ReadText(*archive, *index, *member, resources));
    }
  }
  return texts;
}

}  // namespace framefeed::internal
