#include "framefeed/tests/support/fault_injection.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

extern "C" {
#include <libavcodec/avcodec.h>
}

namespace framefeed::test {
namespace {

using Kind = Fault::Kind;

std::atomic<bool> armed = false;
std::atomic<Kind> failing_kind;
std::atomic<int64_t> failing_call;
std::atomic<int64_t> calls_seen;
thread_local bool starts_frame_threads = false;

bool Fails(Kind kind, int error) {
  if (!armed || kind != failing_kind || calls_seen++ != failing_call) return false;
  errno = error;
  return true;
}

}  // namespace

Fault::Fault(Kind kind, int64_t n) {
  failing_kind = kind;
  failing_call = n;
  calls_seen = 0;
  armed = true;
}

Fault::~Fault() { armed = false; }

int64_t Fault::calls() { return calls_seen; }

// Each of these has a symbol of the C library's, or takes its place.
void* RealMalloc(size_t bytes) asm("__libc_malloc");
void* RealCalloc(size_t count, size_t bytes) asm("__libc_calloc");
void* RealRealloc(void* memory, size_t bytes) asm("__libc_realloc");
void* RealMemalign(size_t alignment, size_t bytes) asm("__libc_memalign");
void* Malloc(size_t bytes) asm("malloc");
void* Calloc(size_t count, size_t bytes) asm("calloc");
void* Realloc(void* memory, size_t bytes) asm("realloc");
int Memalign(void** memory, size_t alignment, size_t bytes) asm("posix_memalign");
int Open(const char* path, int flags, int mode) asm("open");
ssize_t ReadAt(int descriptor, void* buffer, size_t bytes, off_t offset) asm("pread");
int StartThread(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                void* argument) asm("pthread_create");
int OpenCodec(AVCodecContext* context, const AVCodec* codec,
              AVDictionary** options) asm("avcodec_open2");

void* Malloc(size_t bytes) {
  return Fails(Kind::kAllocation, ENOMEM) ? nullptr : RealMalloc(bytes);
}

void* Calloc(size_t count, size_t bytes) {
  return Fails(Kind::kAllocation, ENOMEM) ? nullptr : RealCalloc(count, bytes);
}

void* Realloc(void* memory, size_t bytes) {
  return Fails(Kind::kAllocation, ENOMEM) ? nullptr : RealRealloc(memory, bytes);
}

int Memalign(void** memory, size_t alignment, size_t bytes) {
  // FFmpeg aborts without that packet, so the decoder has just made room for it.
  const bool has_room = starts_frame_threads && bytes == sizeof(AVPacket);
  *memory =
      !has_room && Fails(Kind::kAllocation, ENOMEM) ? nullptr : RealMemalign(alignment, bytes);
  return *memory == nullptr ? ENOMEM : 0;
}

int Open(const char* path, int flags, int mode) {
  // A dead mount, or no descriptors.
  const int error = failing_call % 2 == 0 ? ENOTCONN : EMFILE;
  return Fails(Kind::kOpen, error)
             ? -1
             : static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, flags, mode));
}

ssize_t ReadAt(int descriptor, void* buffer, size_t bytes, off_t offset) {
  return Fails(Kind::kRead, EIO) ? -1 : syscall(SYS_pread64, descriptor, buffer, bytes, offset);
}

int StartThread(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                void* argument) {
  static const auto real =
      reinterpret_cast<decltype(&StartThread)>(dlsym(RTLD_NEXT, "pthread_create"));
  return Fails(Kind::kThreadStart, EAGAIN) ? EAGAIN : real(thread, attributes, run, argument);
}

int OpenCodec(AVCodecContext* context, const AVCodec* codec, AVDictionary** options) {
  static const auto real =
      reinterpret_cast<decltype(&OpenCodec)>(dlsym(RTLD_NEXT, "avcodec_open2"));
  starts_frame_threads = context->thread_count > 1;
  const int result = real(context, codec, options);
  starts_frame_threads = false;
  return result;
}

}  // namespace framefeed::test
