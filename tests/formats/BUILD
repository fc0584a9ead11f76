"""A sample of each stored format, in every released version. These files never change."""

exports_files(glob(["*_v*"]))
