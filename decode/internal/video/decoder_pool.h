#pragma once

#include <deque>
#include <list>
#include <memory>
#include <optional>
#include <utility>

#include "framefeed/core/threads/per_process.h"
#include "framefeed/decode/internal/video/decode_session.h"
#include "framefeed/decode/internal/video/frame_converter.h"

namespace framefeed::internal {

class Gpu;

// An open file with its demuxer, decoder and converter: what one call to a reader works with.
struct OpenDecoder {
  std::optional<DecodeSession> session;
  std::optional<FrameConverter> converter;
  Gpu* gpu = nullptr;  // The one that the session decodes on.
};

// Idle decoders, for short-lived readers of the same files to share. Thread-safe.
class DecoderPool {
 public:
  // A decoder serves only readers that agree in all of these. It keeps its file alive.
  struct Key {
    const VideoFile* file = nullptr;
    int threads = 1;
    bool skip_unwanted = true;
    bool tone_map = false;
    int short_side = 0;

    bool operator==(const Key&) const = default;
  };

  explicit DecoderPool(int capacity) : capacity_(capacity) {}

  // Null if none is idle.
  std::unique_ptr<OpenDecoder> Take(const Key& key) const;
  // Takes the decoder only if its file was offered lately too, as it would otherwise just hold
  // memory. Returns the one that is left over, if any.
  std::unique_ptr<OpenDecoder> Offer(const Key& key, std::unique_ptr<OpenDecoder> decoder) const;

 private:
  struct Guarded {
    std::list<std::pair<Key, std::unique_ptr<OpenDecoder>>> idle;  // The latest first.
    std::deque<Key> offered;                                       // Likewise.
  };

  size_t capacity_;
  PerProcess<Guarded> guarded_;
};

}  // namespace framefeed::internal
