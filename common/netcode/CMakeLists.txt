pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

backstep_library(netcode
    desync_report.cpp input_codec.cpp messages.cpp snapshot.cpp text.cpp tick_packets.cpp
    client/client_core.cpp client/effect_ledger.cpp client/incoming_snapshot.cpp client/input_log.cpp
    client/time_sync.cpp client/timeline.cpp
    server/hash_audit.cpp server/history.cpp server/input_buffer.cpp server/input_feed.cpp
    server/remote_client.cpp server/server_core.cpp)
target_link_libraries(backstep_netcode PUBLIC backstep::base PRIVATE PkgConfig::zstd)
