#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "framefeed/pipeline/loader_state.h"
#include "framefeed/pipeline/spec.h"
#include "framefeed/pipeline/step.h"

namespace framefeed::internal {

// A place between two of a rank's batches. The end of an epoch is a position of its own, so that
// the next epoch is arranged only when it is wanted.
//
// A position stands for the few numbers of a LoaderState. It also shares its epoch's arrangement,
// which follows from those numbers, so that it is cheap to copy and to move on.
class Position {
 public:
  int64_t epoch() const;
  // How many steps of the epoch lie between the state that it was located by and this position.
  int64_t step() const;
  // How many batches of that step lie before it.
  int batch_in_step() const;
  // Up to the epoch's end. Some may be empty, when ranks visit each sample exactly once.
  int64_t batches_left() const;

 private:
  friend class Schedule;
  struct Epoch;

  Position(std::shared_ptr<const Epoch> epoch, int64_t batch)
      : epoch_(std::move(epoch)), batch_(batch) {}

  std::shared_ptr<const Epoch> epoch_;
  int64_t batch_;  // Counted from the start of step 0.
};

// Names a step in any process that has the same config, whatever that process's own rank is.
struct StepAddress {
  // The rank's schedule, and a place in it.
  struct Origin {
    bool operator==(const Origin&) const = default;

    int rank = 0;
    int world_size = 1;
    bool keeps_step = false;
    LoaderState state;
  };

  Origin origin;
  int64_t batches_after = 0;  // How many lie between the origin and the step.
};

// All the steps that one rank will ever make, epoch after epoch. Each method is a pure function of
// the spec and its arguments, so any thread or process that has the spec gets the same plans.
class Schedule {
 public:
  explicit Schedule(std::shared_ptr<const Spec> spec) : spec_(std::move(spec)) {}

  const Spec& spec() const { return *spec_; }

  // Arranges the state's epoch. The state may come from any rank of any world size. It fails if the
  // epoch has no such place. A `known` position, of any rank, saves arranging its own epoch again.
  absl::StatusOr<Position> Locate(const LoaderState& state, const Position* known = nullptr) const;
  // The inverse of Locate, without a fingerprint. An epoch's end gives the start of the next.
  static LoaderState StateAt(const Position& position);
  // All positions that follow from one call of Locate have the same origin.
  StepAddress AddressOf(const Position& position) const;

  // Requires that the epoch has as many batches left.
  static Position After(const Position& position, int64_t batches);
  // The start of the step that follows the position's. From an epoch's end, that is the start of
  // the next epoch.
  Position After(const Position& position) const;

  // These three require that a batch is left.
  // The batches of the position's step that do not lie before it.
  StepPlan PlanOf(const Position& position) const;
  static int64_t VisitsAt(const Position& position);
  // The first request that the plan has for a visit.
  Request RequestAt(const Position& position, int64_t visit) const;

  // The batches that are left and have a row.
  int64_t FilledBatchesLeft(const Position& position) const;
  // This rank's samples in the whole of the position's epoch.
  int64_t SamplesInEpoch(const Position& position) const;

 private:
  StepPlan::Slot SlotAt(const Position& position, int64_t visit, int repeat) const;

  std::shared_ptr<const Spec> spec_;
};

}  // namespace framefeed::internal
