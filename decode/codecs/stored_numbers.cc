#include "framefeed/decode/codecs/stored_numbers.h"

#include <bit>
#include <cstring>
#include <type_traits>
#include <utility>

#include "framefeed/core/status.h"
#include "hwy/base.h"

namespace framefeed::internal {
namespace {

template <typename From, typename To>
absl::Status ConvertAs(const std::byte* from, int64_t from_step, int64_t count, std::byte* to,
                       int64_t to_step) {
  if (std::is_same_v<From, To> && from_step == 1 && to_step == 1) {
    std::memcpy(to, from, count * sizeof(To));
    return absl::OkStatus();
  }
  for (int64_t i = 0; i < count; ++i) {
    From number = {};
    std::memcpy(static_cast<void*>(&number), from + i * from_step * sizeof(From), sizeof(From));
    if constexpr (std::is_integral_v<To> && sizeof(From) >= 4) {
      if (!std::in_range<To>(number))
        return DataLoss("its value ", number, " is not supported, as int32 cannot hold it");
    }
    reinterpret_cast<To*>(to)[i * to_step] = hwy::ConvertScalarTo<To>(number);
  }
  return absl::OkStatus();
}

}  // namespace

std::optional<DType> StoredNumbers::PictureType() const {
  if (bytes != 1 && bytes != 2 && bytes != 4 && bytes != 8) return std::nullopt;
  if (kind == Kind::kFloat) return bytes == 1 ? std::nullopt : std::optional(DType::kFloat32);
  if (bytes > 2) return DType::kInt32;
  if (kind == Kind::kSigned) return DType::kInt16;
  return bytes == 1 ? DType::kUint8 : DType::kUint16;
}

absl::Status StoredNumbers::Convert(const std::byte* from, int64_t from_step, int64_t count,
                                    std::byte* to, int64_t to_step) const {
  using Function = decltype(&ConvertAs<float, float>);
  // By kind, and then by the logarithm of the size.
  constexpr Function kFunctions[3][4] = {
      {ConvertAs<uint8_t, uint8_t>, ConvertAs<uint16_t, uint16_t>, ConvertAs<uint32_t, int32_t>,
       ConvertAs<uint64_t, int32_t>},
      {ConvertAs<int8_t, int16_t>, ConvertAs<int16_t, int16_t>, ConvertAs<int32_t, int32_t>,
       ConvertAs<int64_t, int32_t>},
      {nullptr, ConvertAs<hwy::float16_t, float>, ConvertAs<float, float>,
       ConvertAs<double, float>}};
  FF_REQUIRE(PictureType().has_value());
  return kFunctions[static_cast<int>(kind)][std::countr_zero(static_cast<uint64_t>(bytes))](
      from, from_step, count, to, to_step);
}

}  // namespace framefeed::internal
