# Four switches in a ring, with routes that all go the same way round. The run ends with status 1.
topology: torus:4
flows:
  - {from: node1, to: node4, size: 10MB}
  - {from: node2, to: node1, size: 10MB}
  - {from: node3, to: node2, size: 10MB}
  - {from: node4, to: node3, size: 10MB}
routes:
  - {at: switch1, to: [node2, node3, node4], via: switch2}
  - {at: switch2, to: [node1, node3, node4], via: switch3}
  - {at: switch3, to: [node1, node2, node4], via: switch4}
  - {at: switch4, to: [node1, node2, node3], via: switch1}
