"""What a torchcodec package makes of files. As a program, it pickles what the real one does."""

import dataclasses
import os
import pickle
import subprocess
import sys

import torch


def of_video(package, path):
    decoder = package.decoders.VideoDecoder(path)
    count, begin = len(decoder), decoder.metadata.begin_stream_seconds
    length = decoder.metadata.duration_seconds
    # No time here lies on a frame's edge, where the last bit of a double would decide.
    early, late = begin + 0.1234 * length, begin + 0.1234 * length + min(0.4321 * length, 0.2345)
    samplers = package.samplers
    torch.manual_seed(0)
    calls = {
        "index": lambda: decoder[-1],
        "slice": lambda: decoder[1:8:3],
        "frame": lambda: decoder.get_frame_at(count // 2),
        "frames": lambda: decoder.get_frames_at(torch.tensor([count // 3, 0, 0, -2])),
        "floats": lambda: decoder.get_frames_at(torch.linspace(0, count // 3, 4)),
        "range": lambda: decoder.get_frames_in_range(-3, count + 5),
        "no frames": lambda: decoder.get_frames_at(torch.arange(0)),
        "played": lambda: decoder.get_frame_played_at(early),
        "all played": lambda: decoder.get_frames_played_at([late, begin, early]),
        "played range": lambda: decoder.get_frames_played_in_range(early, late),
        "played at a rate": lambda: decoder.get_frames_played_in_range(early, late, fps=13),
        "random indices": lambda: samplers.clips_at_random_indices(decoder, num_frames_per_clip=2),
        "random times": lambda: samplers.clips_at_random_timestamps(decoder, num_frames_per_clip=2),
    }
    results = {name: plain(call()) for name, call in calls.items()}
    return results | {"metadata": dataclasses.asdict(decoder.metadata)}


def of_options(package, path):
    from torchvision.transforms import v2

    def decoder(source=path, **options):
        return package.decoders.VideoDecoder(source, **options)

    transforms, samplers, whole = package.transforms, package.samplers, decoder()
    with open(path, "rb") as file:
        content = file.read()
        file.seek(0)
        results = {"file": decoder(file)[7]}
    torch.manual_seed(0)
    results |= {
        "bytes": decoder(content, dimension_order="NHWC", seek_mode="approximate")[7],
        "tensor": decoder(torch.tensor(list(content), dtype=torch.uint8), stream_index=0)[7],
        "float": decoder(output_dtype=torch.float32, num_ffmpeg_threads=2)[7] * 255,
        "auto": decoder(output_dtype="auto")[7],
        "resize": decoder(transforms=[transforms.Resize((32, 40))])[7],
        "crops": decoder(transforms=[transforms.RandomCrop((50, 70)), v2.CenterCrop((20, 30))])[7],
        "odd crops": decoder(transforms=[v2.CenterCrop((51, 69)), v2.Resize((60, 80))])[7],
        "all": whole.get_all_frames(),
        "all at a rate": whole.get_all_frames(fps=7),
        "whole seconds": whole.get_frames_played_in_range(0.5, 1),
        "no seconds": whole.get_frames_played_in_range(1, 1),
        "just before a frame": whole.get_frame_played_at(0.033),
        "container": dataclasses.asdict(package.decoders.get_container_metadata(path)),
    }
    for policy in ("repeat_last", "wrap"):
        clip = {"num_frames_per_clip": 5, "policy": policy}
        results[f"indices, {policy}"] = samplers.clips_at_regular_indices(
            whole,
            num_clips=4,
            num_indices_between_frames=3,
            sampling_range_start=-50,
            sampling_range_end=-4,
            **clip,
        )
        results[f"times, {policy}"] = samplers.clips_at_regular_timestamps(
            whole,
            seconds_between_clip_starts=0.61,
            seconds_between_frames=0.071,
            sampling_range_end=9,
            **clip,
        )
    return {name: plain(result) for name, result in results.items()}


def of_audio(package, path):
    results = {}
    for options in [{}, {"sample_rate": 16000, "num_channels": 1}]:
        decoder = package.decoders.AudioDecoder(path, **options)
        results[f"all {options}"] = vars(decoder.get_all_samples())
        for span in [(0, 0), (0, 0.25), (1.5, 1.75001), (1.75, None), (1.75, 50)]:
            results[f"{span} {options}"] = vars(decoder.get_samples_played_in_range(*span))
    return results | {"metadata": dataclasses.asdict(decoder.metadata)}


def of_errors(package, path):
    """For each wrong request, the built-in classes that catch its error."""
    video, audio = package.decoders.VideoDecoder, package.decoders.AudioDecoder
    requests = {
        "no such frame": lambda: video(path).get_frames_at([999]),
        "a time after the end": lambda: video(path).get_frame_played_at(99),
        "times after the end": lambda: video(path).get_frames_played_at([99.0]),
        "a span after the end": lambda: video(path).get_frames_played_in_range(0, 99),
        "no rate": lambda: video(path).get_all_frames(fps=0),
        "sound after the end": lambda: audio(path).get_samples_played_in_range(99),
        "sound as video": lambda: video(path, stream_index=1),
        "video as sound": lambda: audio(path, stream_index=0),
        "no such video": lambda: video(f"{path}.absent"),
        "no such sound": lambda: audio(f"{path}.absent"),
        "no such container": lambda: package.decoders.get_container_metadata(f"{path}.absent"),
        "text as video": lambda: video(__file__),
        "text as image": lambda: package.decoders.decode_image(__file__),
        "no bytes": lambda: video(b""),
    }
    caught = {}
    for name, request in requests.items():
        try:
            request()
        except Exception as error:
            kinds = IndexError, OSError, RuntimeError, ValueError
            caught[name] = {kind.__name__ for kind in kinds if isinstance(error, kind)}
    return caught


def of_image(package, path):
    decoders = package.decoders
    return {"image": decoders.decode_image(path, mode=decoders.ImageReadMode.RGB)}


def of_names(package, _):
    modules = {
        part: getattr(package, part) for part in ("decoders", "encoders", "samplers", "transforms")
    }
    return {f"{part}.{name}" for part in modules for name in dir(modules[part]) if name[0] != "_"}


def plain(result):
    """A dict in place of a package's own class, and few pixels of a large frame."""
    if isinstance(result, torch.Tensor):
        step = max(result.shape[-1] // 100, 1)
        return result[..., ::step, ::step].clone() if result.ndim > 2 else result
    if dataclasses.is_dataclass(result):
        fields = {name: plain(value) for name, value in vars(result).items()}
        return fields | {"class": type(result).__name__, "shape": tuple(result.data.shape)}
    return result


def by_the_real_package(requests):
    """For each (function, path), the result or the text of the error.

    It runs in a process of its own, where torchcodec is shown the toolchain's FFmpeg. CI
    installs it apart from the other packages.
    """
    environment = os.environ | {
        "LD_LIBRARY_PATH": f"{os.environ['FRAMEFEED_PREFIX']}/lib",
        "PYTHONPATH": f"{sys.prefix}/apart",
    }
    named = pickle.dumps([(function.__name__, str(path)) for function, path in requests])
    return pickle.loads(
        subprocess.check_output([sys.executable, __file__], input=named, env=environment)
    )


if __name__ == "__main__":
    import torchcodec

    answers = []
    for name, path in pickle.load(sys.stdin.buffer):
        try:
            answers.append(globals()[name](torchcodec, path))
        except Exception as error:
            answers.append(f"{type(error).__name__}: {error}")
    pickle.dump(answers, sys.stdout.buffer)
