// A libnvcuvid.so.1 that decodes nothing, but keeps NVDEC's rules on sizes and surfaces.

#include <algorithm>
#include <cstring>
#include <mutex>
#include <string_view>
#include <vector>

#include "framefeed/kernels/gpu/nvdec_caps.h"
#include "framefeed/tests/gpu/stand_in/stand_in.h"

using framefeed::test::kInvalidValue;
using framefeed::test::kMapFailed;
using framefeed::test::kOutOfMemory;
using framefeed::test::kSuccess;
using framefeed::test::StandIn;

namespace {

constexpr int kH264 = 4;
constexpr int kAv1 = 11;

StandIn* stand_in = nullptr;

// These three lay out the start of CUVIDDECODECREATEINFO, CUVIDPICPARAMS and CUVIDPROCPARAMS.
struct DecoderRequest {
  uint64_t width;
  uint64_t height;
  uint64_t decode_surfaces;
  int32_t codec;
  int32_t chroma_format;
  uint64_t unused[10];
  uint64_t output_surfaces;
};

struct Picture {
  int32_t width_in_blocks;
  int32_t height_in_blocks;
  int32_t surface;
  int32_t field_flags[3];
  uint32_t byte_count;
  const char* bytes;
};

struct MapRequest {
  uint32_t unused[14];
  void* stream;
};

struct Decoder {
  struct Decoded {
    StandIn::Stamp stamp = 0;
    int number = 0;  // Counted from 1 in the order of sending.
  };
  struct Output {
    std::vector<char> memory;
    bool mapped = false;
  };

  // Room for 16-bit samples.
  size_t pitch() const { return (2 * width + 255) / 256 * 256; }

  size_t width;
  size_t height;
  std::vector<Decoded> decoded;
  std::vector<Output> outputs;
  int pictures_sent = 0;
  std::mutex mutex;
};

void NoteCallThatMayAllocateOrWait() {
  stand_in->counts.calls_that_ruin_a_capture += !stand_in->thread_is_relaxed();
}

}  // namespace

extern "C" {

void ConnectStandIn(StandIn* shared) { stand_in = shared; }

int cuvidGetDecoderCaps(framefeed::internal::NvdecCaps* caps) {
  const bool deep_h264 = caps->codec == kH264 && caps->bits_above_8 > 0;
  caps->supported = !deep_h264 && (caps->codec != kAv1 || stand_in->decodes_av1);
  caps->engines = stand_in->engines;
  caps->output_formats = 0b11;  // NV12 and P016.
  caps->least_width = caps->least_height = 48;
  caps->most_width = caps->most_height = 4096;
  caps->most_blocks = 65536;
  return kSuccess;
}

int cuvidCreateDecoder(Decoder** decoder, const DecoderRequest* request) {
  NoteCallThatMayAllocateOrWait();
  if (request->decode_surfaces > 32 || request->output_surfaces > 64) return kInvalidValue;
  if (stand_in->decoders_alive >= stand_in->most_decoders) return kOutOfMemory;
  ++stand_in->decoders_alive;
  ++stand_in->counts.decoders_made;
  *decoder = new Decoder{.width = request->width,
                         .height = (request->height + 1) / 2 * 2,
                         .decoded = std::vector<Decoder::Decoded>(request->decode_surfaces),
                         .outputs = std::vector<Decoder::Output>(request->output_surfaces)};
  return kSuccess;
}

int cuvidDestroyDecoder(Decoder* decoder) {
  NoteCallThatMayAllocateOrWait();
  --stand_in->decoders_alive;
  delete decoder;
  return kSuccess;
}

int cuvidDecodePicture(Decoder* decoder, const Picture* picture) {
  NoteCallThatMayAllocateOrWait();
  const std::lock_guard lock(decoder->mutex);
  const bool same_width =
      std::abs(16 * picture->width_in_blocks - static_cast<int>(decoder->width)) < 16;
  if (!same_width || picture->surface >= std::ssize(decoder->decoded)) return kInvalidValue;
  ++stand_in->counts.pictures;
  const std::string_view bitstream(picture->bytes, picture->byte_count);
  decoder->decoded[picture->surface] = {std::hash<std::string_view>()(bitstream),
                                        ++decoder->pictures_sent};
  return kSuccess;
}

// It takes the first free output surface, so one that was just unmapped is soon written over.
int cuvidMapVideoFrame64(Decoder* decoder, int surface, char** memory, unsigned* pitch,
                         const MapRequest* request) {
  NoteCallThatMayAllocateOrWait();
  const std::lock_guard lock(decoder->mutex);
  const auto output = std::ranges::find(decoder->outputs, false, &Decoder::Output::mapped);
  if (output == decoder->outputs.end()) return kMapFailed;
  const Decoder::Decoded picture = decoder->decoded.at(surface);
  ++stand_in->counts.maps;
  stand_in->counts.maps_with_work_queued += decoder->pictures_sent > picture.number;
  const size_t luma_bytes = decoder->pitch() * decoder->height;
  output->memory.resize(luma_bytes * 3 / 2);
  output->mapped = true;
  *memory = output->memory.data();
  *pitch = static_cast<unsigned>(decoder->pitch());
  stand_in->enqueue(request->stream, [luma = *memory, luma_bytes, picture] {
    for (char* plane : {luma, luma + luma_bytes})
      std::memcpy(plane, &picture.stamp, sizeof(picture.stamp));
  });
  return kSuccess;
}

int cuvidUnmapVideoFrame64(Decoder* decoder, const char* memory) {
  const std::lock_guard lock(decoder->mutex);
  for (Decoder::Output& output : decoder->outputs) {
    if (output.memory.data() == memory) output.mapped = false;
  }
  return kSuccess;
}

}  // extern "C"

FF_NEVER_CALLED(cuvidCreateVideoParser)
FF_NEVER_CALLED(cuvidCreateVideoSource)
FF_NEVER_CALLED(cuvidCreateVideoSourceW)
FF_NEVER_CALLED(cuvidCtxLock)
FF_NEVER_CALLED(cuvidCtxLockCreate)
FF_NEVER_CALLED(cuvidCtxLockDestroy)
FF_NEVER_CALLED(cuvidCtxUnlock)
FF_NEVER_CALLED(cuvidDestroyVideoParser)
FF_NEVER_CALLED(cuvidDestroyVideoSource)
FF_NEVER_CALLED(cuvidGetDecodeStatus)
FF_NEVER_CALLED(cuvidGetSourceAudioFormat)
FF_NEVER_CALLED(cuvidGetSourceVideoFormat)
FF_NEVER_CALLED(cuvidGetVideoSourceState)
FF_NEVER_CALLED(cuvidParseVideoData)
FF_NEVER_CALLED(cuvidReconfigureDecoder)
FF_NEVER_CALLED(cuvidSetVideoSourceState)
