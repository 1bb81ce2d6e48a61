type: pass-fail
name: Winner
uuid: b41e7a90-5c2d-4f68-8a13-7e9d0c6b25f4
license: unknown
limits:
  time_limit: 2
