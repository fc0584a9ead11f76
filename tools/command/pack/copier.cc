#include "framefeed/tools/command/pack/copier.h"

#include <algorithm>
#include <cerrno>
#include <utility>
#include <vector>

#include "absl/crc/crc32c.h"
#include "absl/strings/str_split.h"
#include "framefeed/core/status.h"
#include "framefeed/io/location.h"

namespace framefeed::command {

namespace {

namespace fs = std::filesystem;

// Each line is the format's version, a name, its source's edition, and its origin.
constexpr char kJournal[] = ".framefeed-pack";
constexpr std::string_view kVersion = "1";

// Reads the whole file for its origin, and passes the bytes on to `copy` if there is one.
absl::StatusOr<std::string> OriginOf(const ByteSource& source, std::ostream* copy = nullptr) {
  std::string block(std::min<int64_t>(source.size(), 4 << 20), '\0');
  absl::crc32c_t checksum{0};
  for (int64_t done = 0; done < source.size();) {
    FF_ASSIGN_OR_RETURN(const int64_t count,
                        source.ReadAt(done, std::as_writable_bytes(std::span(block))));
    if (count == 0) return Unavailable(source.name(), ": it changed while it was being read");
    checksum = absl::ExtendCrc32c(checksum, std::string_view(block).substr(0, count));
    if (copy != nullptr) copy->write(block.data(), count);
    done += count;
  }
  return absl::StrCat(source.size(), ":", static_cast<uint32_t>(checksum));
}

absl::StatusOr<std::string> OriginOf(const fs::path& path) {
  FF_ASSIGN_OR_RETURN(const auto file, OpenFile(path));
  return OriginOf(*file);
}

std::string OriginOfBytes(std::string_view bytes) {
  return *OriginOf(*MemorySource("", bytes, nullptr));
}

absl::Status StatusOf(const std::ostream& stream, const fs::path& path) {
  return stream ? absl::OkStatus() : internal::ErrorOfCall(errno == 0 ? EIO : errno, path.string());
}

}  // namespace

Copier::Copier(fs::path folder) : folder_(std::move(folder)) {
  std::ifstream journal(folder_ / kJournal);
  for (std::string line; std::getline(journal, line);) {
    const std::vector<std::string> cells = absl::StrSplit(line, ' ');
    if (cells.size() == 4 && cells[0] == kVersion)
      entries_.emplace(PercentDecoded(cells[1]), Entry{cells[2], cells[3]});
  }
}

absl::StatusOr<std::string> Copier::Copy(const PackPlan::File& file) {
  const std::string path = LocalIfFileUrl(file.source);
  FF_ASSIGN_OR_RETURN(const auto source, OpenFile(path));
  Entry entry = {.edition = EditionOf(path, *source)};
  const fs::path target = folder_ / file.name;
  if (std::error_code absent; fs::exists(target, absent)) {
    FF_ASSIGN_OR_RETURN(const std::string present, OriginOf(target));
    const auto [first, end] = entries_.equal_range(file.name);
    const auto is_current = [&](const auto& known) {
      return known.second.origin == present && known.second.edition == entry.edition &&
             present.starts_with(absl::StrCat(source->size(), ":"));
    };
    if (!entry.edition.empty() && std::any_of(first, end, is_current)) return present;
    if (!OriginOfCopy(file.name)) {
      // A user may have corrected a list here, but a sample must be the source's.
      FF_ASSIGN_OR_RETURN(entry.origin, OriginOf(*source));
      if (entry.origin == present || file.kind == PackPlan::Kind::kOther) return entry.origin;
      return NotOursToReplace(source->name(), target, "a copy");
    }
  }
  FF_RETURN_IF_ERROR(WriteWhole(target, [&](const fs::path& part) -> absl::Status {
    std::ofstream copy(part, std::ios::binary);
    FF_ASSIGN_OR_RETURN(entry.origin, OriginOf(*source, &copy));
    copy.close();
    FF_RETURN_IF_ERROR(StatusOf(copy, target));
    // The entry comes before the file, so that a kill leaves no copy without one.
    return Record(file.name, entry);
  }));
  return entry.origin;
}

absl::StatusOr<Packed> Copier::Make(const std::string& name, const std::string& edition,
                                    const std::function<absl::StatusOr<std::string>()>& make) {
  const fs::path target = folder_ / name;
  const std::optional<std::string> present = OriginOfCopy(name);
  const auto [first, end] = entries_.equal_range(name);
  const bool is_current = !edition.empty() && std::any_of(first, end, [&](const auto& known) {
    return known.second.origin == present && known.second.edition == edition;
  });
  std::error_code error;
  if (!is_current) {
    FF_ASSIGN_OR_RETURN(const std::string bytes, make());
    const Entry entry = {edition, OriginOfBytes(bytes)};
    if (present || !fs::exists(target, error)) {
      FF_RETURN_IF_ERROR(Write(name, entry, bytes));
    } else if (OriginOf(target).value_or("") != entry.origin) {
      return MakeError(absl::StatusCode::kFailedPrecondition,
                       absl::StrCat(target.string(),
                                    " is not as pack wrote it, and is out of date; move it away"));
    }
  }
  return Packed{.bytes = static_cast<int64_t>(fs::file_size(target, error)), .existed = is_current};
}

absl::Status Copier::WriteText(const std::string& name, const std::string& text) {
  const std::string origin = OriginOfBytes(text);
  const auto [first, end] = entries_.equal_range(name);
  if (std::error_code absent; first != end && std::prev(end)->second.origin == origin &&
                              fs::exists(folder_ / name, absent) && !OriginOfCopy(name))
    return absl::OkStatus();
  return Make(name, origin, [&] { return text; }).status();
}

absl::Status Copier::Write(const std::string& name, const Entry& entry, const std::string& bytes) {
  return WriteWhole(folder_ / name, [&](const fs::path& part) -> absl::Status {
    std::ofstream file(part, std::ios::binary);
    file << bytes;
    file.close();
    FF_RETURN_IF_ERROR(StatusOf(file, folder_ / name));
    return Record(name, entry);
  });
}

std::optional<std::string> Copier::OriginOfCopy(const std::string& name) const {
  const auto [first, end] = entries_.equal_range(name);
  if (first == end) return std::nullopt;
  const std::string origin = OriginOf(folder_ / name).value_or("");
  const auto matches = [&](const auto& known) { return known.second.origin == origin; };
  return !origin.empty() && std::any_of(first, end, matches) ? std::optional(origin) : std::nullopt;
}

absl::Status Copier::Record(const std::string& name, const Entry& entry) {
  const std::lock_guard lock(mutex_);
  if (!journal_.is_open()) {
    journal_.open(folder_ / kJournal, std::ios::app);
    journal_ << '\n';  // This ends a line that a failing disk has cut short.
  }
  journal_ << absl::StrCat(kVersion, " ", PercentEncoded(name, "/"), " ", entry.edition, " ",
                           entry.origin, "\n")
           << std::flush;
  return StatusOf(journal_, folder_ / kJournal);
}

}  // namespace framefeed::command
