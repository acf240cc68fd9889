driver: proof
config_dir: config # Delete moves the last item into the gap
