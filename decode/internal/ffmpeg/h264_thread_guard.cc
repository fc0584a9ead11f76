#include "framefeed/decode/internal/ffmpeg/h264_thread_guard.h"

#include <algorithm>
#include <new>
#include <vector>

#include "framefeed/decode/internal/bitstream/nal_units.h"

namespace framefeed::internal {
namespace {

// FFmpeg has room for 16 pictures that wait.
constexpr int kLongestDelay = 15;

// An access unit delimiter, framed as the stream's units are.
std::vector<uint8_t> Delimiter(const AVCodecContext& context) {
  const Bytes extradata = {context.extradata, static_cast<size_t>(context.extradata_size)};
  const int length_size = ParseNalHeader(extradata, /*hevc=*/false).length_size;
  std::vector<uint8_t> bytes(length_size == 0 ? 3 : length_size - 1);
  bytes.push_back(length_size == 0 ? 1 : 2);
  bytes.push_back(0x09);
  bytes.push_back(0xF0);
  return bytes;
}

}  // namespace

H264ThreadGuard::H264ThreadGuard(AVCodecContext& context) {
  context.thread_count = std::clamp(kLongestDelay - context.has_b_frames, 1, context.thread_count);
  if (context.thread_count > 1) context.has_b_frames += context.thread_count;
  const std::vector<uint8_t> bytes = Delimiter(context);
  if (av_new_packet(filler_.get(), static_cast<int>(bytes.size())) < 0) throw std::bad_alloc();
  std::ranges::copy(bytes, filler_->data);
}

const AVPacket* H264ThreadGuard::NextFiller(AVCodecContext& context) {
  if (fillers_sent_ == context.thread_count - 1) return nullptr;
  ++fillers_sent_;
  // A packet without a picture is an error unless pictures may be skipped.
  context.skip_frame = AVDISCARD_NONREF;
  return filler_.get();
}

void H264ThreadGuard::Reset(AVCodecContext& context) {
  fillers_sent_ = 0;
  context.skip_frame = AVDISCARD_DEFAULT;
}

}  // namespace framefeed::internal
