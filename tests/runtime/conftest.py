import sys

# Only Linux has network namespaces.
collect_ignore = [] if sys.platform == "linux" else ["test_network.py"]
