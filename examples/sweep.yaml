# How much oversubscription costs a permutation, at two loads and over four seeds: 24 runs.
link-speed: 100G
permutation: {size: 500kB}
sweep:
  topology:
    - fat-tree:radix=12,levels=2,hosts=36
    - fat-tree:radix=12,levels=2,hosts=36,oversubscription=2
    - fat-tree:radix=12,levels=2,hosts=36,oversubscription=3
  permutation.rate: [30G, 100G]
  seed: 1..4
