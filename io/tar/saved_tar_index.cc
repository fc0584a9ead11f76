#include "framefeed/io/tar/saved_tar_index.h"

#include <utility>
#include <vector>

#include "absl/crc/crc32c.h"
#include "framefeed/io/tar/saved_tar_index.pb.h"

namespace framefeed::internal {
namespace {

constexpr uint32_t kVersion = 1;

uint32_t Checksum(std::string_view bytes) {
  return static_cast<uint32_t>(absl::ComputeCrc32c(bytes));
}

}  // namespace

std::string SerializeTarIndex(const TarIndex& index, std::string_view identity,
                              std::string_view source_version) {
  SavedTarIndex saved;
  saved.set_identity(identity);
  saved.set_source_version(source_version);
  for (const TarIndex::Member& member : index.members()) {
    SavedTarIndex::Member& row = *saved.add_members();
    row.set_name(member.name);
    row.set_offset(member.offset);
    row.set_size(member.size);
    row.set_number(member.number);
    row.set_content(member.content);
  }
  SavedTarFile file;
  file.set_version(kVersion);
  file.set_index(saved.SerializeAsString());
  file.set_checksum(Checksum(file.index()));
  return file.SerializeAsString();
}

std::optional<TarIndex> ParseTarIndex(std::string_view bytes, std::string_view identity,
                                      std::string_view source_version) {
  SavedTarFile file;
  SavedTarIndex saved;
  if (!file.ParseFromString(bytes) || file.version() != kVersion ||
      file.checksum() != Checksum(file.index()) || !saved.ParseFromString(file.index()) ||
      saved.identity() != identity || saved.source_version() != source_version) {
    return std::nullopt;
  }
  std::vector<TarIndex::Member> members;
  members.reserve(saved.members_size());
  for (const SavedTarIndex::Member& row : saved.members()) {
    if (row.offset() < 0 || row.size() < 0) return std::nullopt;
    members.push_back({std::string(row.name()), row.offset(), row.size(), row.number(),
                       std::string(row.content())});
  }
  return TarIndex(std::move(members));
}

}  // namespace framefeed::internal
