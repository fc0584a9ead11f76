#include "framefeed/datasets/coco/proposals.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {

namespace {

// What follows `opening` in an .npy header, up to `closing`.
std::string_view Between(std::string_view header, std::string_view opening, char closing) {
  const size_t start = header.find(opening);
  if (start == header.npos) return {};
  header.remove_prefix(start + opening.size());
  return header.substr(0, header.find(closing));
}

template <typename T>
float Load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return static_cast<float>(std::clamp<double>(static_cast<double>(value), -1e30, 1e30));
}

absl::StatusOr<ProposalFile::Proposals> ParseArray(std::string_view npy, int64_t limit) {
  if (npy.size() < 12 || !npy.starts_with("\x93NUMPY")) return DataLoss("it is not a NumPy array");
  const size_t start = npy[6] == 1 ? 10 : 12;
  const std::string_view header =
      npy.substr(start, static_cast<uint8_t>(npy[8]) + 256 * static_cast<uint8_t>(npy[9]));
  const std::string_view data = npy.substr(start + header.size());
  const std::string_view type = Between(header, "'descr': '", '\'');
  const auto load = type == "<f4"   ? Load<float>
                    : type == "<f8" ? Load<double>
                    : type == "<i4" ? Load<int32_t>
                    : type == "<i8" ? Load<int64_t>
                                    : nullptr;
  if (load == nullptr)
    return InvalidArgument("its type is '", type, "', not float32, float64, int32 or int64");
  const std::string_view shape = Between(header, "'shape': (", ')');
  const std::pair<std::string_view, std::string_view> sides =
      absl::StrSplit(shape, absl::MaxSplits(',', 1));
  int32_t rows = 0;
  int32_t columns = 0;
  if (shape == "0,") return ProposalFile::Proposals();
  if (!absl::SimpleAtoi(sides.first, &rows) || !absl::SimpleAtoi(sides.second, &columns) ||
      rows < 0 || (columns != 4 && columns != 5)) {
    return InvalidArgument("its shape is (", shape, "), not (n, 4) or (n, 5)");
  }
  const int64_t bytes = type[2] - '0';
  if (std::ssize(data) != bytes * rows * columns)
    return DataLoss("its data does not fit its shape");
  const bool by_column = absl::StrContains(header, "'fortran_order': True");
  ProposalFile::Proposals proposals = {.scored = columns == 5};
  for (int64_t row = 0; row < std::min<int64_t>(rows, limit); ++row) {
    const auto at = [&](int64_t column) {
      return load(&data[bytes * (by_column ? column * rows + row : row * columns + column)]);
    };
    proposals.corners.push_back({at(0), at(1), at(2), at(3)});
    if (proposals.scored) proposals.scores.push_back(at(4));
  }
  return proposals;
}

}  // namespace

absl::StatusOr<ProposalFile> ProposalFile::Open(std::shared_ptr<const ByteSource> source,
                                                int64_t images) {
  ProposalFile file;
  const std::string& name = file.name_ = source->name();
  if (name.ends_with(".pkl") || name.ends_with(".pickle")) {
    return InvalidArgument(name,
                           ": only Python reads a pickle; convert it with numpy.savez(NEW, "
                           "*framefeed.compat.mmdet.load_proposals(OLD))");
  }
  FF_ASSIGN_OR_RETURN(file.archive_, WithContext(ZipArchive::Open(std::move(source)), name));
  const std::vector<ZipArchive::Member>& members = file.archive_.members();
  if (std::ssize(members) != images)
    return InvalidArgument(name, ": it has ", members.size(), " arrays for ", images, " images");
  file.members_.assign(images, -1);
  for (int64_t i = 0; i < images; ++i) {
    std::string_view number = absl::StripSuffix(members[i].name, ".npy");
    int64_t image = 0;
    if (!absl::ConsumePrefix(&number, "arr_") || !absl::SimpleAtoi(number, &image) || image < 0 ||
        image >= images || std::exchange(file.members_[image], i) >= 0) {
      return InvalidArgument(name, ": it has '", members[i].name,
                             "', but its arrays must be arr_0 to arr_", images - 1);
    }
  }
  for (int64_t image = 0; image < images; ++image) {
    FF_ASSIGN_OR_RETURN(const Proposals first, file.Read(image, 1));
    file.scored_ = first.scored;
    if (!first.corners.empty()) break;
  }
  return file;
}

absl::StatusOr<ProposalFile::Proposals> ProposalFile::Read(int64_t image, int64_t limit) const {
  const ZipArchive::Member& member = archive_.members()[members_[image]];
  const std::string place = absl::StrCat(name_, ": ", member.name);
  FF_ASSIGN_OR_RETURN(const std::string npy,
                      WithContext(archive_.Read(member, limits::kProposalBytes), place));
  return WithContext(ParseArray(npy, limit), place);
}

}  // namespace framefeed::internal
