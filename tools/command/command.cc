#include "framefeed/tools/command/command.h"

#include <algorithm>
#include <iostream>

#include "CLI/CLI.hpp"
#include "absl/strings/str_cat.h"
#include "framefeed/core/limits.h"
#include "framefeed/core/machine_faults.h"
#include "framefeed/core/version.h"
#include "framefeed/tools/command/verbs.h"

namespace framefeed::command {

namespace {

std::string WithDefault(std::string_view help, const absl::AlphaNum& value) {
  return absl::StrCat(help, " (default ", value, ")");
}

}  // namespace

int Main(std::vector<std::string> arguments) {
  CLI::App app("Turns videos, images and annotations into training-ready tensors.", "framefeed");
  app.set_version_flag("--version", kVersion);
  app.footer("To start: framefeed template > clips.yaml, edit it, then framefeed run clips.yaml");
  absl::Status status;
  const auto threads = CLI::Range(0, limits::kThreads);

  RunArguments run;
  CLI::App* verb = app.add_subcommand("run", "Make a config's batches and report the throughput");
  verb->add_option("config", run.config, "A YAML, JSON or text proto file")->required();
  verb->add_option("-o,--output", run.output,
                   "Write each batch to this new or empty folder, as .npy files");
  verb->add_option("--epochs", run.epochs, "Passes over the dataset (default 1)")
      ->check(CLI::PositiveNumber);
  verb->add_option("--batches", run.batches, "Stop after this many batches")
      ->check(CLI::PositiveNumber);
  verb->add_option("--threads", run.threads, "Override the config's threads")->check(threads);
  verb->callback([&] { status = Run(run); });

  PreviewArguments preview;
  verb = app.add_subcommand("preview", "Draw the first samples that a config gives the model");
  verb->add_option("config", preview.config, "A YAML, JSON or text proto file")->required();
  verb->add_option("-o,--output", preview.output, "The PNG file to write (default preview.png)");
  verb->add_option("--samples", preview.samples, "How many to draw (default 8)")
      ->check(CLI::Range(1, 256));
  verb->callback([&] { status = Preview(preview); });

  CheckArguments check;
  verb = app.add_subcommand("check", "Decode a whole dataset and report what is wrong with it");
  verb->add_option("config", check.config, "A YAML, JSON or text proto file")->required();
  verb->add_flag("--json", check.json, "Print the report as JSON");
  verb->add_option("--threads", check.threads, "Override the config's threads")->check(threads);
  verb->callback([&] { status = Check(check); });

  ProbeArguments probe;
  verb = app.add_subcommand("probe", "Show the frames, size, rate and codec of videos");
  verb->add_option("videos", probe.videos, "Video files")->required();
  verb->add_flag("--json", probe.json, "Print one JSON object per video");
  verb->callback([&] { status = Probe(probe); });

  IndexArguments index;
  verb = app.add_subcommand(
      "index", "Fill an index cache, so that later runs open videos and shards at once");
  verb->add_option("inputs", index.inputs, "Videos, tar files, or folders to search")->required();
  verb->add_option("--cache", index.cache, "The folder that index_cache will name")->required();
  verb->add_option("--threads", index.threads, "Files indexed at once (default: the usable cores)")
      ->check(threads);
  verb->callback([&] { status = Index(index); });

  CacheArguments cache;
  verb = app.add_subcommand("cache",
                            "Fill a config's cache, so that even its first epoch decodes nothing");
  verb->add_option("config", cache.config, "A YAML, JSON or text proto file")->required();
  verb->add_flag("--estimate", cache.estimate, "Only say about what size the cache needs");
  verb->add_option("--threads", cache.threads, "Override the config's threads")->check(threads);
  verb->callback([&] { status = Cache(cache); });

  PackArguments pack;
  verb = app.add_subcommand("pack",
                            "Re-encode a dataset so that its samples decode far faster (lossy)");
  verb->add_option("source", pack.source,
                   "A config, or a folder of videos; neither is ever changed")
      ->required();
  verb->add_option("target", pack.target, "The folder for the packed dataset; run again to resume")
      ->required();
  verb->add_option("--short-side", pack.settings.short_side,
                   WithDefault("Shrink larger videos and photos to this", pack.settings.short_side))
      ->check(CLI::Range(2, 16384));
  verb->add_option("--gop", pack.settings.gop,
                   WithDefault("Frames from one key frame to the next", PackSettings::kDefaultGop))
      ->check(CLI::Range(1, 10000));
  verb->add_option(
          "--crf", pack.settings.crf,
          WithDefault("The videos' quality: lower is better and larger", pack.settings.crf))
      ->check(CLI::Range(1.0, 51.0));
  verb->add_option_function<std::string>(
          "--codec",
          [&](const std::string& name) {
            pack.settings.codec = name == "h264" ? PackCodec::kH264 : PackCodec::kMpeg4;
          },
          "The videos' codec (default: h264, or mpeg4 in a build without x264)")
      ->check(CLI::IsMember({"h264", "mpeg4"}));
  verb->add_option(
          "--jpeg-quality", pack.settings.jpeg_quality,
          WithDefault("The quality of a config's shrunk photos", pack.settings.jpeg_quality))
      ->check(CLI::Range(1, 100));
  verb->add_flag("--audio,!--no-audio", pack.settings.audio,
                 "Keep the sound, as AAC (the default), or leave it out");
  verb->add_flag("--prune", pack.prune,
                 "Delete what pack wrote for files that the source has lost");
  verb->add_option("--threads", pack.threads, "Files packed at once (default: the usable cores)")
      ->check(threads);
  verb->callback([&] { status = Pack(pack); });

  app.add_subcommand("list", "List the datasets, samplers and transforms")->callback([&] {
    status = List();
  });

  std::string component;
  verb = app.add_subcommand("template", "Print a commented config, or one component's options");
  verb->add_option("name", component, "A name from `framefeed list`");
  verb->callback([&] { status = Template(component); });

  verb = app.add_subcommand("schema", "Print a JSON Schema, by which editors check configs");
  verb->callback([&] { status = Schema(); });

  app.require_subcommand(0, 1);
  if (arguments.empty()) {
    std::cerr << app.help();
    return 2;
  }
  try {
    std::ranges::reverse(arguments);  // CLI11 reads a vector from its end.
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (...) {
    status = internal::StatusOfException();
  }
  if (!std::cout.flush())
    status.Update(absl::FailedPreconditionError("cannot write to standard output"));
  if (!status.ok()) PrintError(status);
  return status.ok() ? 0 : 1;
}

}  // namespace framefeed::command
