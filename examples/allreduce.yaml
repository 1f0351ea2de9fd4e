# A ring allreduce of 16 MB on eight hosts, while the other eight exchange data.
topology: fat-tree:radix=4,levels=3
link-speed: 100G
ring-allreduce: {hosts: node1..node8, size: 16MB}
all-to-all: {hosts: node9..node16, size: 1MB, at-once: 2, start: 500us}
