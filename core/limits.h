#pragma once

#include <cstdint>

// Inputs beyond these are refused before anything is allocated. docs/limits.md lists them.
namespace framefeed::limits {

inline constexpr int64_t kSide = 1 << 16;
inline constexpr int64_t kFramePixels = 1 << 27;
inline constexpr int64_t kChannels = 4096;
inline constexpr int64_t kRequestBytes = int64_t{16} << 30;
inline constexpr int64_t kRequestFrames = 1 << 24;
inline constexpr int64_t kViews = 1 << 16;  // Of one picture.
inline constexpr int64_t kVideoPackets = 1 << 25;
inline constexpr int64_t kConfigBytes = 4 << 20;
inline constexpr int kConfigDepth = 32;
inline constexpr int kConfigValues = 1 << 20;
inline constexpr int64_t kListBytes = (int64_t{4} << 30) - 1;
inline constexpr int64_t kListRowBytes = 16 << 20;  // Of JSON, as is the next.
inline constexpr int64_t kListColumns = 1024;
inline constexpr int64_t kImageBytes = (int64_t{2} << 30) - 1;
inline constexpr int kJpegScans = 500;
inline constexpr int64_t kAnnotationBytes = (int64_t{4} << 30) - 1;
inline constexpr int kPolygonExtent = 1 << 20;
inline constexpr int64_t kOutlinePixels = 1 << 26;
inline constexpr int64_t kProposalBytes = 256 << 20;
inline constexpr int64_t kClasses = 1 << 24;
inline constexpr int64_t kTarMembers = 1 << 24;
inline constexpr int64_t kTarHeaderBytes = 1 << 20;
inline constexpr int64_t kShards = 1 << 20;
inline constexpr int64_t kShardTextBytes = 16 << 20;
inline constexpr int64_t kListingPageBytes = 16 << 20;
inline constexpr int kRedirects = 10;
inline constexpr int kThreads = 1024;

}  // namespace framefeed::limits
