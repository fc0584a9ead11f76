#include "framefeed/datasets/mix/class_merger.h"

#include <set>
#include <utility>

#include "framefeed/core/text.h"

namespace framefeed::internal {

ClassMerger::Labels ClassMerger::Add(const std::vector<std::string>& names) {
  Labels labels;
  std::set<std::string> own;
  for (const std::string& name : names) {
    // Two classes of one dataset stay two, even if they are called alike.
    std::string key = ClassKey(name);
    while (!own.insert(key).second) key += '\0';
    const auto [entry, is_new] = labels_.try_emplace(key, std::ssize(names_));
    if (is_new) names_.push_back(name);
    labels.push_back(entry->second);
  }
  return labels;
}

void ClassMerger::Renumber(const Labels& labels, Sample& sample) const {
  if (labels.empty()) return;
  for (auto& [key, value] : sample.fields) {
    if (auto* label = std::get_if<int64_t>(&value); label && key == "label")
      *label = Renumbered(labels, *label);
    const auto* const tensor = key == "labels" ? std::get_if<Tensor>(&value) : nullptr;
    if (tensor && tensor->dtype() == DType::kInt64) {
      std::vector<int64_t> renumbered;
      for (const int64_t label : tensor->values<int64_t>())
        renumbered.push_back(Renumbered(labels, label));
      value = Tensor::Of(std::move(renumbered), tensor->shape());
    } else if (tensor && tensor->dtype() == DType::kFloat32 &&
               tensor->shape() == Shape{std::ssize(labels)}) {
      std::vector<float> present(names_.size());
      for (size_t i = 0; i < labels.size(); ++i) present[labels[i]] = tensor->values<float>()[i];
      value = Tensor::Of(std::move(present), {std::ssize(names_)});
    }
  }
}

}  // namespace framefeed::internal
