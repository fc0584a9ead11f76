#include <utility>

#include "framefeed/core/config/registry.h"
#include "framefeed/core/options.pb.h"
#include "framefeed/pipeline/collator.h"
#include "framefeed/python/native/bindings.h"
#include "framefeed/python/native/values.h"

namespace framefeed::python {

namespace {

using internal::Collator;

// Calls a framefeed._collate.Collate, which gives the batch and its size in bytes.
class PythonCollator final : public Collator {
 public:
  explicit PythonCollator(std::shared_ptr<void> function) : function_(std::move(function)) {}

  absl::StatusOr<Collated> Collate(std::span<const Sample> samples, Random random) const override {
    Collated collated;
    FF_RETURN_IF_ERROR(WithPython(absl::StatusCode::kUnknown, [&] {
      nb::list dicts;
      for (const Sample& sample : samples) dicts.append(ToDict(sample));
      const nb::object made = Call(Held(function_), nb::make_tuple(dicts, random.Bits()));
      collated = {Opaque{Hold(made[0])}, nb::cast<int64_t>(made[1])};
    }));
    return collated;
  }

 private:
  std::shared_ptr<void> function_;
};

}  // namespace

void BindCollate() {
  Registry<Collator>::Add<FreeFormOptions>(
      "_Function", [](const FreeFormOptions& options) -> Registry<Collator>::Result {
        FF_ASSIGN_OR_RETURN(auto function, BorrowFromConfig(options.json()));
        return std::make_shared<PythonCollator>(std::move(function));
      });
}

}  // namespace framefeed::python
