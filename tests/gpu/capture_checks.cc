// It needs NVIDIA's own driver, so the emulated GPU does not run it.

#include <dlfcn.h>

#include "framefeed/loader/loader.h"
#include "framefeed/tests/gpu/on_gpu.h"

namespace framefeed::test {
namespace {

template <typename... Arguments>
int CallCuda(const char* name, Arguments... arguments) {
  void* const function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

using Capture = OnGpu;

// The global mode is PyTorch's default, and the one that other threads can ruin.
TEST_F(Capture, LoadersRunWhileAGraphIsCaptured) {
  constexpr int kGlobalMode = 0;
  const auto stream = Must(gpu().BorrowStream());
  const auto in_context = [&](const char* name, auto... arguments) {
    Must(gpu().driver().InContext([&] {
      EXPECT_EQ(CallCuda(name, arguments...), 0) << name;
      return absl::OkStatus();
    }));
  };
  in_context("cuStreamBeginCapture_v2", stream.get(), kGlobalMode);
  for (const char* dataset :
       {"{name: Images, list: images.txt}",
        "{name: VideoClips, list: clips.txt, sampler: {name: Strided, num_frames: 2}}"}) {
    Loader loader = Must(Loader::Create(Must(ParseLoaderConfig(
        absl::StrCat("{device: cuda, threads: 3, dataset: ", dataset, "}"), Input("")))));
    for (const auto epoch = loader.StartEpoch(); Must(epoch->Next());) {
    }
    EXPECT_GT(loader.stats().frames_decoded_on_gpu, 0);
  }
  void* graph = nullptr;
  in_context("cuStreamEndCapture", stream.get(), &graph);
  if (graph != nullptr) in_context("cuGraphDestroy", graph);
}

}  // namespace
}  // namespace framefeed::test
