version: v2
modules:
  - path: proto
    excludes: [proto/standard]
lint:
  use:
    - STANDARD
  # Judge and Analyze share their messages with their streams on purpose.
  except:
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_REQUEST_STANDARD_NAME
    - RPC_RESPONSE_STANDARD_NAME
breaking:
  use:
    - FILE
  # Go could not be generated without a path of the user's own, which still wins over the file's.
  except:
    - FILE_SAME_GO_PACKAGE
