// A libcuda.so.1 with just enough for FFmpeg's hardware frames.

#include <cstring>

#include "framefeed/tests/gpu/stand_in/stand_in.h"

using framefeed::test::kSuccess;
using framefeed::test::StandIn;

namespace {

StandIn* stand_in = nullptr;
int the_context = 0;

// The layout of CUDA_MEMCPY2D.
struct PlaneCopy {
  struct Side {
    size_t x_bytes;
    size_t y;
    int memory_type;
    char* host;
    char* device;
    void* array;
    size_t pitch;
  };

  Side from;
  Side to;
  size_t row_bytes;
  size_t rows;
};

template <typename T>
int Answer(T* place, T value) {
  *place = value;
  return kSuccess;
}

}  // namespace

extern "C" {

void ConnectStandIn(StandIn* shared) { stand_in = shared; }

int cuInit(unsigned) { return kSuccess; }
int cuDeviceGet(int* device, int number) { return Answer(device, number); }
int cuCtxGetDevice(int* device) { return Answer(device, 0); }
int cuCtxGetCurrent(int** context) { return Answer(context, &the_context); }
int cuCtxPushCurrent_v2(int*) { return kSuccess; }
int cuCtxPopCurrent_v2(int** context) { return Answer(context, &the_context); }
int cuGetErrorName(int, const char** name) { return Answer(name, "an error"); }
int cuGetErrorString(int, const char** text) { return Answer(text, "of the stand-in"); }

// FFmpeg asks only for the alignment of textures.
int cuDeviceGetAttribute(int* value, int, int) { return Answer(value, 256); }

int cuMemAlloc_v2(char** memory, size_t bytes) { return Answer(memory, new char[bytes]); }

int cuMemFree_v2(const char* memory) {
  delete[] memory;
  return kSuccess;
}

int cuMemcpy2DAsync_v2(const PlaneCopy* asked, void* stream) {
  ++stand_in->counts.plane_copies;
  stand_in->enqueue(stream, [copy = *asked] {
    for (size_t y = 0; y < copy.rows; ++y)
      std::memcpy(copy.to.device + y * copy.to.pitch, copy.from.device + y * copy.from.pitch,
                  copy.row_bytes);
  });
  return kSuccess;
}

}  // extern "C"

FF_NEVER_CALLED(cuArray3DCreate_v2)
FF_NEVER_CALLED(cuArrayCreate_v2)
FF_NEVER_CALLED(cuArrayDestroy)
FF_NEVER_CALLED(cuCtxCreate_v2)
FF_NEVER_CALLED(cuCtxDestroy_v2)
FF_NEVER_CALLED(cuCtxSetLimit)
FF_NEVER_CALLED(cuDeviceComputeCapability)
FF_NEVER_CALLED(cuDeviceGetCount)
FF_NEVER_CALLED(cuDeviceGetName)
FF_NEVER_CALLED(cuDevicePrimaryCtxGetState)
FF_NEVER_CALLED(cuDevicePrimaryCtxRelease)
FF_NEVER_CALLED(cuDevicePrimaryCtxReset)
FF_NEVER_CALLED(cuDevicePrimaryCtxRetain)
FF_NEVER_CALLED(cuDevicePrimaryCtxSetFlags)
FF_NEVER_CALLED(cuDriverGetVersion)
FF_NEVER_CALLED(cuEventCreate)
FF_NEVER_CALLED(cuEventDestroy_v2)
FF_NEVER_CALLED(cuEventQuery)
FF_NEVER_CALLED(cuEventRecord)
FF_NEVER_CALLED(cuEventSynchronize)
FF_NEVER_CALLED(cuGLGetDevices_v2)
FF_NEVER_CALLED(cuGraphicsGLRegisterImage)
FF_NEVER_CALLED(cuGraphicsMapResources)
FF_NEVER_CALLED(cuGraphicsResourceGetMappedPointer_v2)
FF_NEVER_CALLED(cuGraphicsSubResourceGetMappedArray)
FF_NEVER_CALLED(cuGraphicsUnmapResources)
FF_NEVER_CALLED(cuGraphicsUnregisterResource)
FF_NEVER_CALLED(cuLaunchKernel)
FF_NEVER_CALLED(cuLinkAddData)
FF_NEVER_CALLED(cuLinkComplete)
FF_NEVER_CALLED(cuLinkCreate)
FF_NEVER_CALLED(cuLinkDestroy)
FF_NEVER_CALLED(cuMemAllocManaged)
FF_NEVER_CALLED(cuMemAllocPitch_v2)
FF_NEVER_CALLED(cuMemcpy)
FF_NEVER_CALLED(cuMemcpy2D_v2)
FF_NEVER_CALLED(cuMemcpyAsync)
FF_NEVER_CALLED(cuMemcpyDtoDAsync_v2)
FF_NEVER_CALLED(cuMemcpyDtoD_v2)
FF_NEVER_CALLED(cuMemcpyDtoHAsync_v2)
FF_NEVER_CALLED(cuMemcpyDtoH_v2)
FF_NEVER_CALLED(cuMemcpyHtoDAsync_v2)
FF_NEVER_CALLED(cuMemcpyHtoD_v2)
FF_NEVER_CALLED(cuMemsetD8Async)
FF_NEVER_CALLED(cuModuleGetFunction)
FF_NEVER_CALLED(cuModuleGetGlobal)
FF_NEVER_CALLED(cuModuleLoadData)
FF_NEVER_CALLED(cuModuleUnload)
FF_NEVER_CALLED(cuStreamAddCallback)
FF_NEVER_CALLED(cuStreamCreate)
FF_NEVER_CALLED(cuStreamDestroy_v2)
FF_NEVER_CALLED(cuStreamQuery)
FF_NEVER_CALLED(cuStreamSynchronize)
FF_NEVER_CALLED(cuStreamWaitEvent)
FF_NEVER_CALLED(cuTexObjectCreate)
FF_NEVER_CALLED(cuTexObjectDestroy)
