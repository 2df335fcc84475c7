pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

backstep_library(netcode
    discovery.cpp input_codec.cpp messages.cpp secrets.cpp snapshot.cpp text.cpp tick_packets.cpp transfer.cpp
    desync_report.cpp diagnosis.cpp local_trial.cpp
    client/client_core.cpp client/effect_ledger.cpp client/incoming_snapshot.cpp client/input_log.cpp
    client/spread_meter.cpp client/time_sync.cpp client/timeline.cpp
    server/hash_audit.cpp server/history.cpp server/input_buffer.cpp server/input_feed.cpp
    server/lobby.cpp server/remote_client.cpp server/seats.cpp server/server_core.cpp
    recording/chunks.cpp recording/compare.cpp recording/head_codec.cpp recording/pose_cursor.cpp
    recording/recorder.cpp recording/recording.cpp recording/resimulation.cpp recording/tick_codec.cpp
    recording/verify.cpp
    simulator/audited_client.cpp simulator/crowd.cpp simulator/incidents.cpp simulator/soak.cpp
    simulator/soak_meter.cpp simulator/virtual_client.cpp simulator/virtual_link.cpp simulator/virtual_match.cpp)
target_link_libraries(backstep_netcode PUBLIC backstep::base PRIVATE PkgConfig::sodium PkgConfig::zstd)
