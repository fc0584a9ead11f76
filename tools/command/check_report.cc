#include "framefeed/tools/command/check_report.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "framefeed/core/secrets.h"
#include "framefeed/core/status.h"
#include "framefeed/core/text.h"

namespace framefeed::command {

namespace {

const char* NameOf(Finding::Kind kind) {
  constexpr const char* kNames[] = {"unreadable",   "truncated", "size_mismatch", "bad_annotation",
                                    "slow_to_seek", "rejected",  "left_out",      "guessed",
                                    "unused",       "doubtful",  "ambiguous"};
  return kNames[static_cast<int>(kind)];
}

const char* SeverityOf(const Finding& finding) { return finding.warning ? "warning" : "error"; }

}  // namespace

CheckReport::CheckReport(int64_t samples, Findings findings, std::vector<BucketCount> buckets)
    : samples_(samples), buckets_(std::move(buckets)) {
  std::set<std::pair<std::string, std::string>> seen;
  for (Finding& finding : findings) {
    if (!seen.emplace(finding.path, finding.message).second) continue;
    finding.path = internal::WithoutSecrets(finding.path);
    findings_.push_back(std::move(finding));
  }
}

int64_t CheckReport::errors() const {
  return std::ranges::count(findings_, false, &Finding::warning);
}

std::string CheckReport::AsText() const {
  std::string text;
  for (const Finding& finding : findings_) {
    absl::StrAppendFormat(&text, "%s: %s: %s\n  %s\n  Remedy: %s\n", SeverityOf(finding),
                          NameOf(finding.kind), internal::Printable(finding.path),
                          internal::Printable(finding.message), finding.remedy);
  }
  for (const auto& [bucket, samples] : buckets_) {
    absl::StrAppendFormat(
        &text, "Bucket of height %d and width %d%s: samples: %d\n", bucket.size.height,
        bucket.size.width,
        bucket.num_frames > 0 ? absl::StrCat(", num_frames ", bucket.num_frames) : "", samples);
  }
  return absl::StrFormat("%sSamples checked: %d. Errors: %d. Warnings: %d.\n", text, samples_,
                         errors(), std::ssize(findings_) - errors());
}

std::string CheckReport::AsJson() const {
  std::vector<std::string> items;
  for (const Finding& finding : findings_) {
    items.push_back(absl::StrFormat(
        "\n"
        R"(  {"severity": "%s", "kind": "%s", "path": %s, "message": %s, "remedy": %s})",
        SeverityOf(finding), NameOf(finding.kind), JsonString(finding.path),
        JsonString(finding.message), JsonString(finding.remedy)));
  }
  std::vector<std::string> buckets;
  for (const auto& [bucket, samples] : buckets_) {
    buckets.push_back(
        absl::StrFormat(R"({"height": %d, "width": %d, "num_frames": %d, "samples": %d})",
                        bucket.size.height, bucket.size.width, bucket.num_frames, samples));
  }
  return absl::StrFormat(
      R"({"samples": %d, "errors": %d, "warnings": %d, "buckets": [%s], "findings": [%s]})"
      "\n",
      samples_, errors(), std::ssize(findings_) - errors(), absl::StrJoin(buckets, ", "),
      absl::StrJoin(items, ","));
}

}  // namespace framefeed::command
