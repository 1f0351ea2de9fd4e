# An incast fills the trunk's buffers and holds up a flow to an idle host, until congestion control slows the senders.
topology: fabrics/two-switches.yaml
time-limit: 10ms
incast: {from: [far1, far2, near1, near2], to: hot}
flows: {from: victim, to: idle}
sweep:
  congestion: [off, on]
