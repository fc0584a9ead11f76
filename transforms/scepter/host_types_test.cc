#include "framefeed/tests/support/pictures.h"

namespace framefeed::test {
namespace {

TEST(HostTypesTest, NumbersBecomeArraysOfOne) {
  const Sample sample = {.fields = {{"a", int64_t{3}}, {"b", 0.5}, {"c", "text"}}};
  const Sample wrapped = Must(Transformed("{name: ToTensor, keys: [a, b]}", sample));
  EXPECT_THAT(ValuesOf<int64_t>(std::get<Tensor>(wrapped.fields.at("a"))), ElementsAre(3));
  EXPECT_THAT(ValuesOf<float>(std::get<Tensor>(wrapped.fields.at("b"))), ElementsAre(0.5));
  EXPECT_TRUE(Fails(Transformed("{name: ToTensor, keys: c}", sample), kInvalid, "is text"));
  EXPECT_EQ(
      std::get<double>(Must(Transformed("{name: ToNumpy, input_key: b}", sample)).fields.at("img")),
      0.5);
  EXPECT_TRUE(Fails(Transformed("{name: TensorToGPU, keys: z}", sample), kInvalid, "no 'z'"));
}

}  // namespace
}  // namespace framefeed::test
