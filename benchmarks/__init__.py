"""Measurements that docs/ quotes. `make bench` runs the speed ones; each module also runs alone."""
