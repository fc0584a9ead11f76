#include "framefeed/io/tar/tar_index.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"

namespace framefeed::internal {

namespace {

constexpr int64_t kRecord = 512;
constexpr int64_t kTinyBytes = 64;

std::string_view UpToNul(std::string_view field) { return field.substr(0, field.find('\0')); }

// Octal text, or big-endian binary if the first bit is set. Negative if it is neither.
int64_t NumberIn(std::string_view field) {
  const bool binary = field[0] == '\x80';
  int64_t number = 0;
  for (const unsigned char digit :
       binary ? field.substr(1) : absl::StripAsciiWhitespace(UpToNul(field))) {
    if (number >> 52 != 0 || (!binary && (digit < '0' || digit > '7'))) return -1;
    number = binary ? number * 256 + digit : number * 8 + (digit - '0');
  }
  return number;
}

bool ChecksumFits(std::string_view header) {
  int64_t sum = 0;
  for (int i = 0; i < kRecord; ++i)
    sum += i >= 148 && i < 156 ? ' ' : static_cast<unsigned char>(header[i]);
  return sum == NumberIn(header.substr(148, 8));
}

std::string Plain(std::string_view name) {
  while (name.starts_with("./") || name.starts_with('/')) name.remove_prefix(name.find('/') + 1);
  return std::string(name);
}

// What extended headers say about the member that follows them.
struct Overrides {
  // Each record is "LENGTH KEY=VALUE\n".
  bool ReadPax(std::string_view records) {
    while (!records.empty()) {
      const size_t space = records.find(' ');
      const size_t equals = records.find('=');
      size_t length = 0;
      if (!absl::SimpleAtoi(records.substr(0, space), &length) || space >= equals ||
          equals >= length || equals + 1 >= length || length > records.size())
        return false;
      const std::string_view key = records.substr(space + 1, equals - space - 1);
      const std::string_view value = records.substr(equals + 1, length - equals - 2);
      if (key == "path") name = value;
      if (key == "linkpath") link = value;
      if (key == "size" && !absl::SimpleAtoi(value, &size.emplace())) return false;
      sparse = sparse || key.starts_with("GNU.sparse");
      records.remove_prefix(length);
    }
    return true;
  }

  std::optional<std::string> name;
  std::optional<std::string> link;
  std::optional<int64_t> size;
  bool sparse = false;
};

absl::StatusOr<std::string> BytesAt(const ByteSource& source, int64_t offset, int64_t count) {
  std::string bytes(count, '\0');
  FF_ASSIGN_OR_RETURN(const int64_t read,
                      source.ReadAt(offset, std::as_writable_bytes(std::span(bytes))));
  bytes.resize(read);
  return bytes;
}

absl::Status NoHeader(std::string_view bytes, int64_t at) {
  if (at > 0)
    return DataLoss("the tar file is ", std::ssize(bytes) < kRecord ? "cut short" : "damaged",
                    " at byte ", at);
  for (const std::string_view magic : {"\x1f\x8b", "BZh",
                                       "\xfd"
                                       "7zXZ",
                                       "\x28\xb5\x2f\xfd"}) {
    if (bytes.starts_with(magic))
      return DataLoss("it is compressed; members can be read in place only from a plain tar file");
  }
  return DataLoss("it is not a tar file");
}

// Zeros end an archive. If anything else follows them, they stand where a header was.
absl::Status CheckEnd(const ByteSource& source, int64_t end) {
  constexpr int64_t kAtOnce = 64 << 10;
  for (int64_t at = end; at < source.size(); at += kAtOnce) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    FF_ASSIGN_OR_RETURN(const std::string bytes,
                        BytesAt(source, at, std::min(kAtOnce, source.size() - at)));
    if (bytes.find_first_not_of('\0') != bytes.npos)
      return DataLoss("the tar file goes on after zeros at byte ", end,
                      ": a header is damaged there, or several tar files were joined");
  }
  return absl::OkStatus();
}

using Members = std::multimap<std::string, TarIndex::Member>;

// No file's name shows an empty folder, yet it counts as a class.
void AddEmptyFolders(const std::vector<std::string>& folders, Members& members) {
  for (const std::string& folder : folders) {
    const auto next = members.lower_bound(folder);
    if (next == members.end() || !next->first.starts_with(folder))
      members.emplace(folder, TarIndex::Member{.number = -1});
  }
}

absl::StatusOr<Members> ReadMembers(const ByteSource& source) {
  Members members;
  std::vector<std::string> folders;
  Overrides next;
  for (int64_t at = 0;;) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    FF_ASSIGN_OR_RETURN(const std::string bytes, BytesAt(source, at, kRecord + kTinyBytes));
    const std::string_view header = std::string_view(bytes).substr(0, kRecord);
    if (std::ranges::count(header, '\0') == kRecord) {
      FF_RETURN_IF_ERROR(CheckEnd(source, at));
      AddEmptyFolders(folders, members);
      return members;
    }
    if (std::ssize(header) < kRecord || !ChecksumFits(header)) return NoHeader(header, at);
    const char type = header[156];
    const bool extends = type == 'x' || type == 'L' || type == 'K';
    const int64_t size = next.size && !extends ? *next.size : NumberIn(header.substr(124, 12));
    if (size < 0) return NoHeader(header, at);
    const int64_t start = at + kRecord;
    if (size > source.size() - start) return NoHeader("", source.size());
    at = start + (size + kRecord - 1) / kRecord * kRecord;

    if (extends) {
      if (size > limits::kTarHeaderBytes)
        return LimitExceeded("a header is beyond the limit of ", limits::kTarHeaderBytes, " bytes");
      FF_ASSIGN_OR_RETURN(const std::string text, BytesAt(source, start, size));
      if (type != 'x') (type == 'L' ? next.name : next.link) = UpToNul(text);
      if (type == 'x' && !next.ReadPax(text)) return NoHeader(header, start);
      continue;
    }
    const Overrides own = std::exchange(next, {});
    const std::string_view prefix =
        UpToNul(header.substr(257, 6)) == "ustar" ? UpToNul(header.substr(345, 155)) : "";
    const std::string name =
        Plain(own.name.value_or(absl::StrCat(prefix, "/", UpToNul(header.substr(0, 100)))));
    if (own.sparse || type == 'S')
      return DataLoss("'", name, "' is stored sparsely, so it cannot be read in place");
    if (type == '2')
      return DataLoss("'", name, "' is a symbolic link; make the tar file with --dereference");
    if (type == '1') {
      const auto [first, end] = members.equal_range(
          Plain(own.link.value_or(std::string(UpToNul(header.substr(157, 100))))));
      if (first == end) return DataLoss("'", name, "' links to a member that is missing");
      const TarIndex::Member& target = std::prev(end)->second;
      members.emplace(name, TarIndex::Member{"", target.offset, target.size, std::ssize(members),
                                             target.content});
    } else if (type == '0' || type == '\0' || type == '7') {
      members.emplace(name,
                      TarIndex::Member{"", start, size, std::ssize(members),
                                       size <= kTinyBytes ? bytes.substr(kRecord, size) : ""});
    } else if (type == '5' && !name.empty() && name != ".") {
      folders.push_back(name.ends_with('/') ? name : name + "/");
    }
    if (std::ssize(members) + std::ssize(folders) > limits::kTarMembers)
      return LimitExceeded("it has more than the limit of ", limits::kTarMembers, " members");
  }
}

}  // namespace

absl::StatusOr<TarIndex> TarIndex::Scan(const ByteSource& source) {
  FF_ASSIGN_OR_RETURN(const auto members, WithContext(ReadMembers(source), source.name()));
  std::vector<Member> sorted;
  sorted.reserve(members.size());
  for (const auto& [name, member] : members) sorted.emplace_back(member).name = name;
  return TarIndex(std::move(sorted));
}

std::span<const TarIndex::Member> TarIndex::StartingWith(std::string_view prefix) const {
  return std::ranges::equal_range(members_, prefix, {}, [&](const Member& member) {
    return std::string_view(member.name).substr(0, prefix.size());
  });
}

std::string_view KeyOfMember(std::string_view name) {
  return name.substr(0, name.find('.', name.rfind('/') + 1));
}

std::vector<const TarIndex::Member*> TarIndex::WithKeyOf(const Member& member, size_t most) const {
  const std::string_view key = KeyOfMember(member.name);
  const std::span<const Member> candidates = StartingWith(absl::StrCat(key, "."));
  std::vector<const Member*> found;
  if (candidates.size() > most) return found;
  for (const Member& other : candidates) {
    if (KeyOfMember(other.name) == key) found.push_back(&other);
  }
  std::ranges::sort(found, {}, &Member::number);
  return found;
}

std::string TarIndex::UniqueName(const Member& member) const {
  return Find(member.name) == &member ? member.name
                                      : absl::StrCat("~", member.number, "/", member.name);
}

const TarIndex::Member* TarIndex::Find(std::string_view name) const {
  const auto named = [this](std::string_view wanted) {
    return std::ranges::equal_range(
        members_, wanted, {}, [](const Member& member) { return std::string_view(member.name); });
  };
  if (const auto found = named(name); !found.empty()) return &found.back();
  const size_t slash = name.find('/');
  int64_t number = 0;
  if (!name.starts_with('~') || slash == name.npos ||
      !absl::SimpleAtoi(name.substr(1, slash - 1), &number))
    return nullptr;
  const auto namesakes = named(name.substr(slash + 1));
  const auto found = std::ranges::find(namesakes, number, &Member::number);
  return found == namesakes.end() ? nullptr : &*found;
}

}  // namespace framefeed::internal
