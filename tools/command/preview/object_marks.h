#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "framefeed/core/data/sample.h"

namespace framefeed::command {

// One frame of one view of a picture.
struct Moment {
  int view = 0;
  int64_t time = 0;
};

// The entries of an annotation that a moment shows: the first, and how many.
std::pair<int64_t, int64_t> EntriesAt(const Axes& axes, int64_t entries, Moment moment);

std::string NameOfLabel(int64_t label, std::span<const std::string> classes);

// How a preview tells an object from the others.
struct ObjectMark {
  // It numbers a colour. It comes from the object's id, or else is its position.
  int64_t color = 0;
  // The class and the id, as far as the object has them.
  std::string tag;
};

// A mark for each of an annotation's `objects`, from the classes and the `track_ids` of its group.
std::vector<ObjectMark> MarksOf(const Annotation& annotation, int64_t objects, Moment moment,
                                const Sample& sample, std::span<const std::string> classes);

}  // namespace framefeed::command
