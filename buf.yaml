version: v2
modules:
  - path: proto
    excludes: [proto/standard]
lint:
  use:
    - STANDARD
  # Judge and JudgeStream share their messages on purpose. The two comments in the proto file that
  # say so are the only exceptions.
breaking:
  use:
    - FILE
  # Go could not be generated without a path of the user's own, which still wins over the file's.
  except:
    - FILE_SAME_GO_PACKAGE
