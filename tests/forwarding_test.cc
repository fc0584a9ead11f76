// Written as a program of the first release would be: with its labels and header paths alone.

#include "framefeed/core/buffer_pool.h"
#include "framefeed/core/interrupt.h"
#include "framefeed/core/picture.h"
#include "framefeed/core/pixel_source.h"
#include "framefeed/core/rational.h"
#include "framefeed/core/registry.h"
#include "framefeed/core/sample.h"
#include "framefeed/core/tensor.h"
#include "framefeed/tests/support/checks.h"
#include "framefeed/transforms/center_crop.pb.h"
#include "framefeed/transforms/flexible_resize.pb.h"
#include "framefeed/transforms/transform.h"

namespace framefeed::test {
namespace {

TEST(ForwardingTest, ReleasedTargetsRegisterWhatTheyDid) {
  EXPECT_THAT(Registry<Transform>::Names(),
              ElementsAre("CenterCrop", "CenterCropVideo", "FlexibleCenterCrop", "FlexibleResize"));
}

TEST(ForwardingTest, ReleasedHeadersDeclareTheirOptions) {
  EXPECT_TRUE(Registry<Transform>::Create(FlexibleCenterCropOptions()).ok());
  EXPECT_TRUE(Registry<Transform>::Create(FlexibleResizeOptions()).ok());
}

}  // namespace
}  // namespace framefeed::test
