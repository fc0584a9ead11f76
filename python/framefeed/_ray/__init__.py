"""The parts of framefeed.ray.Loader. A worker imports only `worker` and `messages`."""
