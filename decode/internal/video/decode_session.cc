#include "framefeed/decode/internal/video/decode_session.h"

#include <algorithm>
#include <utility>

#include "framefeed/core/precondition.h"
#include "framefeed/core/status.h"
#include "framefeed/core/threads/interrupt.h"
#include "framefeed/decode/internal/index/table_surprises.h"
#include "framefeed/decode/internal/video/cpu_device.h"

namespace framefeed::internal {

DecodeSession::DecodeSession(std::shared_ptr<const ByteSource> source,
                             std::shared_ptr<const VideoFile> file,
                             std::unique_ptr<Demuxer> demuxer, int threads, bool skip_unwanted)
    : file_(std::move(file)),
      index_(file_->index),
      skip_unwanted_(skip_unwanted),
      packets_(std::move(source), index_, file_->stream.number, std::move(demuxer)),
      inspector_(*file_->stream.codec),
      device_(CpuDevice(*file_, threads)),
      tracker_(index_) {}

void DecodeSession::Use(std::unique_ptr<DecodeDevice> device) {
  tracker_.DropFrames();
  position_.reset();
  decoder_history_.reset();
  lessons_ = {};
  device_ = std::move(device);
}

absl::StatusOr<std::vector<int64_t>> DecodeSession::Decode(std::span<const int64_t> frames,
                                                           bool sequential, const Sink& sink) {
  FF_REQUIRE(std::ranges::adjacent_find(frames, std::greater_equal()) == frames.end());
  std::vector<int64_t> pending(frames.begin(), frames.end());
  std::vector<int64_t> lost;
  failed_seeks_ = 0;
  failed_ahead_ = false;
  while (true) {
    std::erase_if(pending, [&](int64_t frame) {
      if (KnownLost(frame)) lost.push_back(frame);
      return !lost.empty() && lost.back() == frame;
    });
    if (pending.empty()) break;
    FF_RETURN_IF_ERROR(AdoptRescan());
    // Draining ends the work at the last wanted packet, but forces the next request to seek. So the
    // decoder stays open only once a request has followed on from the one before.
    std::vector<DecodeRun> plan = PlanDecode(index_, lessons_, pending, position_);
    sequential = (sequential || !plan[0].seek) && !failed_ahead_;
    if (drained_ && !plan[0].seek) plan = PlanDecode(index_, lessons_, pending, std::nullopt);
    size_t done = 0;
    for (const DecodeRun& run : plan) {
      const absl::StatusOr<bool> went_well =
          Execute(run, sequential && &run == &plan.back(), sink, done);
      if (went_well.ok() && *went_well) continue;
      position_.reset();
      FF_RETURN_IF_ERROR(went_well.status());
      break;
    }
    pending.erase(pending.begin(), pending.begin() + static_cast<int64_t>(done));
  }
  std::ranges::sort(lost);
  return lost;
}

absl::StatusOr<bool> DecodeSession::Execute(const DecodeRun& run, bool stay_open, const Sink& sink,
                                            size_t& done) {
  last_needed_packet_ = run.last_packet;
  if (!stay_open) packets_.WillRead(run.first_packet, run.last_packet);
  if (run.seek) {
    position_ = {.start_packet = run.first_packet, .next_packet = run.first_packet};
    FF_ASSIGN_OR_RETURN(const bool started, Feed(run, /*first=*/true));
    if (!started) return false;
  }
  const int64_t last_packet = stay_open ? std::ssize(index_.packets) - 1 : run.last_packet;
  for (auto wanted = run.frames.begin(); wanted != run.frames.end();) {
    FF_RETURN_IF_ERROR(CheckInterrupt());
    const FrameTracker::State state = tracker_.Advance(*wanted);
    if (state == FrameTracker::State::kReady) {
      FF_RETURN_IF_ERROR(sink(*wanted, tracker_.front()));
      position_->next_frame = *wanted++;
      ++done;
      continue;
    }
    FramePtr frame = NewFrame();
    const Decoder::Output output =
        state == FrameTracker::State::kWrong ? Decoder::Output::kEnd : decoder_->Receive(*frame);
    std::optional<int32_t> damaged;
    switch (output) {
      case Decoder::Output::kFrame:
        FF_RETURN_IF_ERROR(device_->Accept(*frame));
        damaged = tracker_.Add(std::move(frame));
        break;
      case Decoder::Output::kError:
        if (IsFault(position_->next_packet - 1)) damaged = position_->next_packet - 1;
        break;
      case Decoder::Output::kEnd:
        return AbandonRun(std::nullopt, *wanted);
      case Decoder::Output::kNeedsInput:
        if (position_->next_packet > last_packet) {
          decoder_->Drain();
          drained_ = position_->next_packet < std::ssize(index_.packets);
          break;
        }
        FF_ASSIGN_OR_RETURN(const bool fed, Feed(run, /*first=*/false));
        if (!fed) return false;
    }
    // Damage that is already known can only be met again by decoding what depends on it.
    if (damaged)
      return AbandonRun(lessons_.damaged_packets.contains(*damaged) ? std::nullopt : damaged,
                        *wanted);
  }
  return true;
}

absl::StatusOr<bool> DecodeSession::Feed(const DecodeRun& run, bool first) {
  const int32_t number = position_->next_packet++;
  std::vector<PacketPtr> earlier_headers;
  if (first) {
    FF_ASSIGN_OR_RETURN(earlier_headers, RecallHeaders(number));
  }
  FF_ASSIGN_OR_RETURN(const bool whole, packets_.Read(number, *packet_));
  const PacketFacts facts = inspector_.Inspect(BytesOf(*packet_));
  if (!rescanned_ && whole && SurprisesTable(*file_, number, facts)) {
    FF_RETURN_IF_ERROR(RescanFile(*file_, packets_.source()));
    return false;
  }
  // A table's key flags are believed only until the packet is seen.
  if (index_.method == VideoIndex::Method::kTable && number > 0 && whole && !facts.malformed &&
      facts.entry == PacketFacts::Entry::kNo &&
      std::ranges::binary_search(index_.entries, number, {}, &VideoIndex::Entry::packet)) {
    lessons_.entry_good_from[number] = INT64_MAX;
    if (first) return false;
  }
  if (first) FF_RETURN_IF_ERROR(RestartDecoder(number, facts, earlier_headers));
  decoder_history_ = inspector_.history();
  if (lessons_.damaged_packets.contains(number)) return true;
  const bool unwanted = skip_unwanted_ && run.Skips(index_.packets[number]);
  // Every frame must come out where damage would show in it, even one that the container hides.
  // Elsewhere an unwanted one is only work.
  const bool spares_output = unwanted && !device_->sees_damage();
  if ((facts.disposable && unwanted) || (facts.only_repeats && spares_output)) return true;

  if (facts.disposable && lessons_.careful) disposable_sent_.insert(number);
  if (facts.headers != 0) device_->NoteHeaders(inspector_.sequence());
  // A picture that is stored for later would keep the flag, and never come out.
  const bool stays_inside =
      spares_output && facts.shown_pictures == 1 && !facts.stores_picture && !facts.malformed;
  packet_->flags &= ~AV_PKT_FLAG_DISCARD;
  if (stays_inside) {
    packet_->flags |= AV_PKT_FLAG_DISCARD;
  } else {
    tracker_.Sent(number);
  }
  ++packets_decoded_;
  const bool accepted = whole && !facts.zeroed && decoder_->Send(*packet_, number);
  if (accepted || !IsFault(number)) return true;
  return AbandonRun(number);
}

absl::Status DecodeSession::AdoptRescan() {
  if (!rescanned_) {
    FF_ASSIGN_OR_RETURN(rescanned_, RescannedIndex(*file_));
    if (!rescanned_) return absl::OkStatus();
    // The decoder may have started without headers that were in force.
    position_.reset();
    decoder_history_.reset();
  }
  if (device_->sees_damage() || rescanned_->header_changes.empty()) return absl::OkStatus();
  return NeedsTheCpu(kHeadersChange);
}

absl::StatusOr<bool> DecodeSession::AbandonRun(std::optional<int32_t> damaged, int64_t missing) {
  if (device_->sees_damage()) damaged ? LearnOfDamage(*damaged) : LearnOfMissingFrame(missing);
  tracker_.DropFrames();
  decoder_history_.reset();
  FF_RETURN_IF_ERROR(device_->Abandon());
  return false;
}

absl::StatusOr<std::vector<PacketPtr>> DecodeSession::RecallHeaders(int32_t entry_packet) {
  if (inspector_.history() != 0) inspector_ = PacketInspector(*file_->stream.codec);
  std::vector<PacketPtr> packets;
  for (const int32_t number :
       PacketsWithHeadersFor(rescanned_ ? *rescanned_ : index_, entry_packet)) {
    AVPacket& packet = *packets.emplace_back(NewPacket());
    FF_RETURN_IF_ERROR(packets_.Read(number, packet).status());
    inspector_.Inspect(BytesOf(packet));
  }
  return packets;
}

absl::Status DecodeSession::RestartDecoder(int32_t start_packet, const PacketFacts& facts,
                                           std::span<const PacketPtr> earlier_headers) {
  using Start = DecodeDevice::Start;
  using Trust = FrameTracker::Trust;
  drained_ = false;
  disposable_sent_.clear();
  Trust trust = Trust::kWhenChecked;
  if (start_packet == 0 && lessons_.careful) trust = Trust::kByDefinition;
  if (!device_->sees_damage()) trust = Trust::kAtOnce;
  tracker_.Restart(start_packet, trust);
  Start start = decoder_history_ == inspector_.history() ? Start::kFlushed : Start::kNew;
  if (lessons_.careful) start = Start::kCareful;
  decoder_history_.reset();
  FF_ASSIGN_OR_RETURN(decoder_, device_->Restart(*packet_, facts, inspector_.sequence(), start));
  if (start == Start::kFlushed) return absl::OkStatus();
  for (const PacketPtr& packet : earlier_headers) decoder_->LearnHeaders(*packet);
  return absl::OkStatus();
}

// A packet that leads the starting entry is not meant to decode. But with several threads its error
// may really be an earlier packet's, whose frame need not be marked.
bool DecodeSession::IsFault(int32_t failed_packet) const {
  const bool may_be_earlier =
      decoder_->context().thread_count > 1 && index_.method != VideoIndex::Method::kDecode;
  return tracker_.Expects(failed_packet) || may_be_earlier || !device_->sees_damage();
}

// Packets sent only to push frames out must not cost those frames, so the run is repeated without.
bool DecodeSession::BlameReadingAhead() {
  const bool ahead = position_->next_packet - 1 > last_needed_packet_;
  failed_ahead_ = failed_ahead_ || ahead;
  return ahead;
}

// Threads and skipping blur which packet is at fault, so only careful decoding convicts one.
void DecodeSession::LearnOfDamage(int32_t packet) {
  if (!BlameReadingAhead() && std::exchange(lessons_.careful, true)) {
    lessons_.damaged_packets[packet] = !disposable_sent_.contains(packet);
  }
}

void DecodeSession::LearnOfMissingFrame(int64_t frame) {
  if (BlameReadingAhead()) return;
  const VideoIndex::Entry* entry = &EntryFor(index_, lessons_, frame);
  if (index_.method == VideoIndex::Method::kDecode && entry->packet > 0) {
    // Going back twice as far each time bounds the work when no entry is clean.
    for (int64_t left = int64_t{1} << std::min(failed_seeks_++, 30); left > 0 && entry->packet > 0;
         --left) {
      lessons_.entry_good_from[entry->packet] = frame + 1;
      entry = &EntryFor(index_, lessons_, frame);
    }
  } else if (const auto packet = tracker_.FirstAwaited();
             packet && !lessons_.damaged_packets.contains(*packet)) {
    LearnOfDamage(*packet);
  } else if (std::exchange(lessons_.careful, true)) {
    lessons_.lost_frames.insert(frame);
  } else {
    // The entries may have been blamed for what skipping or threads did.
    std::erase_if(lessons_.entry_good_from,
                  [](const auto& item) { return item.second != INT64_MAX; });
  }
}

}  // namespace framefeed::internal
