# Three service levels share one link 1:2:3.
topology: star:4
link-speed: 100G
time-limit: 2ms
lanes: {low: "0:64, 1:128, 2:192"}
flows:
  - {from: node1, to: node4, sl: 0}
  - {from: node2, to: node4, sl: 1}
  - {from: node3, to: node4, sl: 2}
