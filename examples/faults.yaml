# One flow's link loses packets, and the other's narrows for a while.
topology: star:4
link-speed: 100G
ack-timeout: 100us
flows:
  - {from: node1, to: node2, size: 20MB}
  - {from: node3, to: node4, size: 20MB}
faults:
  - {kind: drop, place: node2, rate: 2%, at: 200us, for: 600us}
  - {kind: degrade, place: node4, width: 1x, at: 500us, for: 500us}
