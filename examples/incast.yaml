# Fifteen hosts write to one. Each switch shares its link among its input ports, so distant senders get less.
topology: fat-tree:radix=4,levels=3
link-speed: 100G
incast: {to: node1, size: 2MB}
