# The trunk has twice the rate of a host's link.
switches: [left, right]
adapters: [far1, far2, near1, near2, hot, victim, idle]
links:
  - {from: far1, to: "left:1", speed: 4xEDR}
  - {from: far2, to: "left:2", speed: 4xEDR}
  - {from: victim, to: "left:3", speed: 4xEDR}
  - {from: near1, to: "right:1", speed: 4xEDR}
  - {from: near2, to: "right:2", speed: 4xEDR}
  - {from: hot, to: "right:3", speed: 4xEDR}
  - {from: idle, to: "right:4", speed: 4xEDR}
  - {from: "left:5", to: "right:5", speed: 4xHDR}
