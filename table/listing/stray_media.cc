#include "framefeed/table/listing/stray_media.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "absl/strings/ascii.h"
#include "framefeed/core/warnings.h"
#include "framefeed/io/formats/field_reader.h"
#include "framefeed/io/location.h"
#include "framefeed/io/media_names.h"
#include "framefeed/table/listing/media.h"

namespace framefeed::internal {
namespace {

// Names with dates or versions in them can make every file a kind of its own.
constexpr size_t kMostKinds = 32;

bool HasMediaName(std::string_view name) {
  constexpr std::string_view kUnread[] = {
      ".jxl", ".jp2", ".j2k", ".psd", ".exr",  ".hdr", ".tga", ".ppm", ".pgm", ".pbm",
      ".pnm", ".pcx", ".ico", ".svg", ".dcm",  ".dng", ".cr2", ".cr3", ".nef", ".arw",
      ".raf", ".orf", ".rw2", ".raw", ".braw", ".r3d", ".yuv", ".swf", ".wtv", ".trp"};
  return IsVideoName(name) || IsImageName(name) || HasExtension(name, kUnread);
}

bool StartsAsMedia(const std::string& path) {
  using namespace std::string_view_literals;
  struct Signature {
    int offset;
    std::string_view bytes;
  };
  constexpr Signature kSignatures[] = {{0, "\xFF\xD8\xFF"}, {0, "\x89PNG"}, {0, "GIF8"},
                                       {0, "II*\0"sv},      {0, "MM\0*"sv}, {8, "WEBP"},
                                       {8, "AVI "},         {4, "ftyp"},    {0, "\x1A\x45\xDF\xA3"},
                                       {0, "\0\0\1\xBA"sv}};
  const auto source = OpenFile(path);
  if (!source.ok()) return false;
  FieldReader file(**source);
  const bool is_sound = file.Matches(4, "ftypM4A");
  return !is_sound && std::ranges::any_of(kSignatures, [&](const Signature& signature) {
    return file.Matches(signature.offset, signature.bytes);
  });
}

bool IsKnownSidecar(std::string_view name) {
  constexpr std::string_view kExtensions[] = {".txt",  ".csv", ".json", ".xml",
                                              ".yaml", ".cls", ".md"};
  return HasExtension(name, kExtensions);
}

}  // namespace

void WarnOfStrayMedia(const std::string& root, std::span<const std::string> paths,
                      std::string_view taken) {
  struct Kind {
    std::string first;
    int64_t count = 0;
  };
  std::map<std::string, Kind> kinds;
  for (const std::string& path : paths) {
    if (IsKnownSidecar(path)) continue;
    const std::string extension =
        absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
    if (kinds.size() >= kMostKinds && !kinds.contains(extension) && !HasMediaName(path)) continue;
    Kind& kind = kinds[extension];
    if (kind.count++ == 0) kind.first = JoinPath(root, path);
  }
  for (const auto& [extension, kind] : kinds) {
    if (!HasMediaName(kind.first) && !StartsAsMedia(kind.first)) continue;
    Warn({Warning::Kind::kLeftOut, kind.first,
          absl::StrCat("it looks like media, but the dataset takes only ", taken,
                       " with the usual extensions; files like it that are left out: ", kind.count),
          "convert or rename them, name them in a list, or move them away"});
  }
}

}  // namespace framefeed::internal
