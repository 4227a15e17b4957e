# What sizes of these names usually reach in Triton code, where they come before names.yaml.
# The first match counts, and case and underscores do not.
version: 1
typical-bounds:
  # How far a stride passes that of a contiguous tensor
  "stride_gap": 0
  "*stride*": 2^40
  # Any dimension of a tensor but its first
  "shape1": 2^20
  "shape2": 2^20
  "shape3": 2^16
  "shape4": 2^16
  "shape-1": 2^20
  # The product of the dimensions that the code does not name
  "shape2:": 2^24
  "shape3:": 2^16
  "shape4:": 2^16
  "shape3:-1": 1
  # Tiles
  "block_[mnk]": 1024
  "block_size_[mnk]": 1024
  # Batches and sequences
  "batch": 65535
  "batch_size": 65535
  "b": 65535
  "bs": 65535
  "bsz": 65535
  "n_batch": 65535
  "num_seqs": 65535
  "num_sequences": 65535
  "*tokens": 2^22
  "cu_seq*": 2^24
  "*seq_len*": 2^20
  "chunk_size": 2^12
  # Offsets that count pieces, not elements
  "*chunk*offset*": 2^24
  "*split*offset*": 2^24
  "*tile*offset*": 2^24
  # Features
  "*vocab_size": 2^20
  "*intermediate_dim": 2^16
  "*intermediate_size": 2^16
  "*embed*dim": 2^16
  "d_model": 2^16
  "num_groups": 2^12
  "ngroups": 2^12
  "hdim": 1024
  "h": 1024
