exports_files(["compile_proto.sh"])
