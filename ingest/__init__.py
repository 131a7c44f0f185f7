"""From files to frames: readers, the role labeller, triples, and running shards."""
