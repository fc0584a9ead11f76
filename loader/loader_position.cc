#include "framefeed/loader/loader_position.h"

namespace framefeed::internal {

LoaderPosition LoaderPosition::Restored(LoaderState state) {
  if (state.place != 0 || state.spread_done != 0) {
    state.version = LoaderState().version;
    state.fingerprint = 0;
    return LoaderPosition(std::move(state));
  }
  LoaderPosition between_epochs({.epoch = state.epoch});
  between_epochs.epoch_before_ = EpochBefore::kFinished;
  return between_epochs;
}

LoaderPosition LoaderPosition::Following(std::shared_ptr<const Progress> progress) {
  LoaderPosition position({.epoch = progress->start.epoch() + 1});
  position.running_ = std::move(progress);
  return position;
}

LoaderState LoaderPosition::state() const {
  return running_ ? Schedule::StateAt(running_->position()) : next_;
}

void LoaderPosition::Choose(int64_t epoch) {
  LeaveEpoch();
  const bool knows_epoch_before = epoch_before_ != EpochBefore::kUnknown;
  if (knows_epoch_before && epoch == next_.epoch - 1) {
    epoch_before_ = EpochBefore::kFinishedAndChosen;
  } else if (epoch != next_.epoch) {
    *this = LoaderPosition({.epoch = epoch});
  } else if (knows_epoch_before) {
    epoch_before_ = EpochBefore::kFinished;
  }
}

}  // namespace framefeed::internal
