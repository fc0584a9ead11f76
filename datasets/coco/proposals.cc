#include "framefeed/datasets/coco/proposals.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/status.h"

namespace framefeed::internal {

namespace {

template <typename T>
float Load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return static_cast<float>(std::clamp<double>(static_cast<double>(value), -1e30, 1e30));
}

// The bytes of one value, for a type such as "<f4". 0 unless it is a float or an integer.
int BytesOfNumber(std::string_view type) {
  static const auto* const bytes_of = new std::map<std::string_view, int>{
      {"f2", 2}, {"f4", 4}, {"f8", 8}, {"f16", 16}, {"i1", 1}, {"i2", 2},
      {"i4", 4}, {"i8", 8}, {"u1", 1}, {"u2", 2},   {"u4", 4}, {"u8", 8}};
  const bool has_byte_order = !type.empty() && absl::StrContains("<>|", type[0]);
  const auto found = has_byte_order ? bytes_of->find(type.substr(1)) : bytes_of->end();
  return found == bytes_of->end() ? 0 : found->second;
}

absl::StatusOr<NpyArray> ReadArray(const ZipArchive& archive, const ZipArchive::Member& member) {
  FF_ASSIGN_OR_RETURN(std::string file, archive.Read(member, limits::kProposalBytes));
  FF_ASSIGN_OR_RETURN(NpyArray array, NpyArray::Parse(std::move(file)));
  FF_ASSIGN_OR_RETURN(array.shape, ProposalShape(array.type, array.shape));
  if (std::ssize(array.data) != BytesOfNumber(array.type) * array.shape[0] * array.shape[1])
    return DataLoss("its data does not fit its shape");
  return array;
}

absl::StatusOr<ProposalFile::Proposals> FirstRows(const NpyArray& array, int64_t limit) {
  const std::string& type = array.type;
  const auto load = type == "<f4"   ? Load<float>
                    : type == "<f8" ? Load<double>
                    : type == "<i4" ? Load<int32_t>
                    : type == "<i8" ? Load<int64_t>
                                    : nullptr;
  if (load == nullptr)
    return InvalidArgument("its type is '", type, "', not float32, float64, int32 or int64");
  const int64_t rows = array.shape[0];
  const int64_t columns = array.shape[1];
  const int64_t bytes = BytesOfNumber(type);
  ProposalFile::Proposals proposals = {.scored = columns == 5};
  for (int64_t row = 0; row < std::min(rows, limit); ++row) {
    const auto at = [&](int64_t column) {
      const int64_t place = array.by_column ? column * rows + row : row * columns + column;
      return load(&array.data[bytes * place]);
    };
    proposals.corners.push_back({at(0), at(1), at(2), at(3)});
    if (proposals.scored) proposals.scores.push_back(at(4));
  }
  return proposals;
}

}  // namespace

absl::StatusOr<std::vector<int64_t>> ProposalShape(std::string_view type,
                                                   std::vector<int64_t> shape) {
  if (BytesOfNumber(type) == 0)
    return InvalidArgument("its type is '", type, "', not one of numbers");
  if (shape == std::vector<int64_t>{0}) shape.push_back(4);
  if (shape.size() == 2 && (shape[1] == 4 || shape[1] == 5)) return shape;
  return InvalidArgument("its shape is (", absl::StrJoin(shape, ", "), "), not (n, 4) or (n, 5)");
}

absl::StatusOr<ProposalArrays> ProposalArrays::Open(std::shared_ptr<const ByteSource> source) {
  ProposalArrays arrays;
  const std::string& name = arrays.name_ = source->name();
  FF_ASSIGN_OR_RETURN(arrays.archive_, WithContext(ZipArchive::Open(std::move(source)), name));
  const std::vector<ZipArchive::Member>& members = arrays.archive_.members();
  arrays.members_.assign(members.size(), -1);
  for (int64_t i = 0; i < arrays.size(); ++i) {
    std::string_view number = absl::StripSuffix(members[i].name, ".npy");
    int64_t image = 0;
    if (!absl::ConsumePrefix(&number, "arr_") || !absl::SimpleAtoi(number, &image) || image < 0 ||
        image >= arrays.size() || std::exchange(arrays.members_[image], i) >= 0) {
      return InvalidArgument(name, ": it has '", members[i].name,
                             "', but its arrays must be arr_0 to arr_", arrays.size() - 1);
    }
  }
  return arrays;
}

std::string ProposalArrays::NameOf(int64_t image) const {
  return absl::StrCat(name_, ": ", archive_.members()[members_[image]].name);
}

absl::StatusOr<NpyArray> ProposalArrays::Read(int64_t image) const {
  return WithContext(ReadArray(archive_, archive_.members()[members_[image]]), NameOf(image));
}

absl::StatusOr<ProposalFile> ProposalFile::Open(std::shared_ptr<const ByteSource> source,
                                                int64_t images) {
  const std::string name = source->name();
  if (name.ends_with(".pkl") || name.ends_with(".pickle")) {
    return InvalidArgument(name,
                           ": only Python reads a pickle; convert it with numpy.savez(NEW, "
                           "*framefeed.compat.mmdet.load_proposals(OLD))");
  }
  ProposalFile file;
  FF_ASSIGN_OR_RETURN(file.arrays_, ProposalArrays::Open(std::move(source)));
  if (file.arrays_.size() != images)
    return InvalidArgument(name, ": it has ", file.arrays_.size(), " arrays for ", images,
                           " images");
  for (int64_t image = 0; image < images; ++image) {
    FF_ASSIGN_OR_RETURN(const Proposals first, file.Read(image, 1));
    file.scored_ = first.scored;
    if (!first.corners.empty()) break;
  }
  return file;
}

absl::StatusOr<ProposalFile::Proposals> ProposalFile::Read(int64_t image, int64_t limit) const {
  FF_ASSIGN_OR_RETURN(const NpyArray array, arrays_.Read(image));
  return WithContext(FirstRows(array, limit), arrays_.NameOf(image));
}

}  // namespace framefeed::internal
