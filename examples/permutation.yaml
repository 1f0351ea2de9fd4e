# Each of 128 hosts writes to one other. Routes are static, so some flows share a link while other links idle.
topology: fat-tree:radix=8,levels=3
link-speed: 100G
permutation: {size: 2MB}
