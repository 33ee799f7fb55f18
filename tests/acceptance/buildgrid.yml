server:
  - !channel
    address: "ADDRESS"
    insecure-mode: true
authorization:
  method: none
monitoring:
  enabled: false
thread-pool-size: 30
connections:
  # An empty string asks for a temporary SQLite file.
  - !sql-connection &sql
    connection-string: ""
    connection-timeout: 60
storages:
  - !disk-storage &storage
    path: store
caches:
  - !lru-action-cache &cache
    storage: *storage
    max-cached-refs: 256
schedulers:
  - !sql-scheduler &scheduler
    sql: *sql
    storage: *storage
    action-cache: *cache
instances:
  - name: main
    services:
      - !action-cache
        cache: *cache
      - !execution
        scheduler: *scheduler
      - !cas
        storage: *storage
      - !bytestream
        storage: *storage
