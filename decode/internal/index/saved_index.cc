#include "framefeed/decode/internal/index/saved_index.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_replace.h"
#include "framefeed/decode/internal/ffmpeg/ffmpeg.h"
#include "framefeed/decode/internal/index/saved_index.pb.h"

namespace framefeed::internal {
namespace {

uint64_t Checksum(std::string_view bytes) {
  return StableHash({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
}

std::string DecoderOf(VideoIndex::Method method) {
  return method == VideoIndex::Method::kDecode ? std::to_string(avcodec_version()) : "";
}

// What a VideoIndex holds packed.
struct PlainRows {
  std::vector<VideoIndex::Packet> packets;
  std::vector<VideoIndex::Frame> frames;
};

// Calls visit(rows, member, column) for every column.
template <typename Index, typename Visit>
void ForEachColumn(Index& index, PlainRows& rows, SavedIndex& saved, Visit visit) {
  visit(rows.packets, &VideoIndex::Packet::position, *saved.mutable_packet_position());
  visit(rows.packets, &VideoIndex::Packet::seek_time, *saved.mutable_packet_seek_time());
  visit(rows.packets, &VideoIndex::Packet::size, *saved.mutable_packet_size());
  visit(rows.packets, &VideoIndex::Packet::frame, *saved.mutable_packet_frame());
  visit(rows.packets, &VideoIndex::Packet::leading, *saved.mutable_packet_leading());
  visit(rows.frames, &VideoIndex::Frame::time, *saved.mutable_frame_time());
  visit(rows.frames, &VideoIndex::Frame::duration, *saved.mutable_frame_duration());
  visit(rows.frames, &VideoIndex::Frame::hash, *saved.mutable_frame_hash());
  visit(rows.frames, &VideoIndex::Frame::packet, *saved.mutable_frame_packet());
  visit(rows.frames, &VideoIndex::Frame::lost, *saved.mutable_frame_lost());
  visit(index.entries, &VideoIndex::Entry::packet, *saved.mutable_entry_packet());
  visit(index.entries, &VideoIndex::Entry::first_frame, *saved.mutable_entry_first_frame());
  visit(index.entries, &VideoIndex::Entry::cluster, *saved.mutable_entry_cluster());
  visit(index.header_changes, &VideoIndex::HeaderChange::packet, *saved.mutable_change_packet());
  visit(index.header_changes, &VideoIndex::HeaderChange::headers, *saved.mutable_change_headers());
  visit(index.color_tags, &VideoIndex::ColorTags::first_frame, *saved.mutable_tags_first_frame());
  visit(index.color_tags, &VideoIndex::ColorTags::matrix, *saved.mutable_tags_matrix());
  visit(index.color_tags, &VideoIndex::ColorTags::range, *saved.mutable_tags_range());
  visit(index.color_tags, &VideoIndex::ColorTags::transfer, *saved.mutable_tags_transfer());
  visit(index.color_tags, &VideoIndex::ColorTags::primaries, *saved.mutable_tags_primaries());
}

bool IsConsistent(const VideoIndex& index, const PlainRows& rows) {
  const auto is_packet = [&](int32_t packet) {
    return packet >= 0 && packet < std::ssize(rows.packets);
  };
  return !rows.frames.empty() && !index.entries.empty() && index.entries[0].packet == 0 &&
         std::ranges::all_of(rows.frames, is_packet, &VideoIndex::Frame::packet) &&
         std::ranges::all_of(index.entries, is_packet, &VideoIndex::Entry::packet) &&
         std::ranges::all_of(index.header_changes, is_packet, &VideoIndex::HeaderChange::packet);
}

}  // namespace

std::string SerializeIndex(const VideoIndex& index, std::string_view key,
                           std::string_view source_version) {
  SavedIndex saved;
  saved.set_key(key);
  saved.set_source_version(source_version);
  saved.set_decoder(DecoderOf(index.method));
  saved.set_method(static_cast<int>(index.method));
  saved.set_key_headers(index.key_headers);
  saved.set_origin(index.origin);
  saved.set_height(index.coded_size.height);
  saved.set_width(index.coded_size.width);
  saved.set_in_place(index.in_place);
  saved.set_may_skip(index.may_skip);
  saved.set_reorder_depth(index.reorder_depth);
  saved.set_x264_build(index.x264_build);
  saved.set_time_scale(index.time_scale);
  saved.set_transpose(index.orientation.transpose);
  saved.set_mirror_x(index.orientation.mirror_x);
  saved.set_mirror_y(index.orientation.mirror_y);
  PlainRows plain = {index.packets.Unpacked(), index.frames.Unpacked()};
  ForEachColumn(index, plain, saved, [](const auto& rows, auto member, auto& column) {
    for (const auto& row : rows) column.Add(static_cast<int64_t>(row.*member));
  });
  SavedIndexFile file;
  file.set_version(kIndexVersion);
  file.set_index(saved.SerializeAsString());
  file.set_checksum(Checksum(file.index()));
  return file.SerializeAsString();
}

std::optional<ParsedIndex> ParseIndex(std::string_view bytes, std::string_view key,
                                      std::string_view source_version) {
  SavedIndexFile file;
  SavedIndex saved;
  if (!file.ParseFromString(bytes) || file.version() < kOldestIndexVersion ||
      file.version() > kIndexVersion || file.checksum() != Checksum(file.index()) ||
      !saved.ParseFromString(file.index())) {
    return std::nullopt;
  }
  VideoIndex index = {.method = static_cast<VideoIndex::Method>(saved.method()),
                      .key_headers = saved.key_headers(),
                      .time_scale = std::max(saved.time_scale(), 1),
                      .origin = saved.origin(),
                      .coded_size = {saved.height(), saved.width()},
                      .orientation = {saved.transpose(), saved.mirror_x(), saved.mirror_y()},
                      .in_place = saved.in_place(),
                      .may_skip = saved.may_skip(),
                      .reorder_depth = saved.reorder_depth(),
                      .x264_build = saved.x264_build()};
  // An ETag may have been saved with its mark of weakness, which versions no longer have.
  const std::string saved_version = absl::StrReplaceAll(saved.source_version(), {{" W/\"", " \""}});
  const bool is_current =
      saved.source_version() == source_version || saved_version == source_version;
  if (saved.key() != key || !is_current || saved.decoder() != DecoderOf(index.method)) {
    return std::nullopt;
  }
  PlainRows plain;
  ForEachColumn(index, plain, saved,
                []<typename Row, typename T>(auto& rows, T Row::* member, const auto& column) {
                  rows.resize(std::max<size_t>(rows.size(), column.size()));
                  for (int i = 0; i < column.size(); ++i)
                    rows[i].*member = static_cast<T>(column[i]);
                });
  if (!IsConsistent(index, plain)) return std::nullopt;
  index.packets = VideoIndex::Packets(plain.packets);
  index.frames = VideoIndex::Frames(plain.frames);
  return ParsedIndex{std::move(index), file.version()};
}

}  // namespace framefeed::internal
