type: pass-fail
name: Final State
uuid: 6f0c1d52-3a7e-4b19-9c55-0d2b7e8a41f3
license: unknown
limits:
  time_limit: 2
