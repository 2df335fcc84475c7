pkg_check_modules(backstep_zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(backstep_sodium REQUIRED IMPORTED_TARGET libsodium)

add_library(backstep_netcode STATIC
    client/asset_download.cpp client/client_core.cpp client/effect_ledger.cpp client/incoming_snapshot.cpp
    client/input_assembler.cpp client/input_log.cpp client/outbox.cpp client/spread_meter.cpp client/time_sync.cpp client/timeline.cpp
    desync/desync_report.cpp desync/diagnosis.cpp desync/local_trial.cpp desync/player_names.cpp
    desync/report_assets.cpp desync/step_failure.cpp desync/tick_news.cpp
    protocol/discovery.cpp protocol/input_codec.cpp protocol/messages.cpp protocol/pages.cpp
    protocol/snapshot.cpp protocol/tick_packets.cpp protocol/transfer.cpp
    recording/chunks.cpp recording/compare.cpp recording/failure_codec.cpp
    recording/head_codec.cpp recording/pose_cursor.cpp
    recording/recorder.cpp recording/recording.cpp recording/resimulation.cpp recording/tick_codec.cpp
    recording/track_reader.cpp recording/track_writer.cpp recording/verify.cpp
    secure/cipher.cpp secure/cpace.cpp secure/dialer.cpp secure/handshake.cpp secure/keys.cpp secure/listener.cpp
    secure/noise.cpp secure/seal.cpp secure/signature.cpp
    server/admission.cpp server/command_desk.cpp server/command_inbox.cpp server/hash_audit.cpp server/history.cpp
    server/input_buffer.cpp server/input_feed.cpp server/match_flow.cpp server/post_office.cpp
    server/remote_client.cpp server/roll.cpp server/seats.cpp server/server_core.cpp server/server_joins.cpp
    server/snapshot_packer.cpp
    simulator/audited_client.cpp simulator/correspondence.cpp simulator/crowd.cpp simulator/incidents.cpp
    simulator/soak.cpp simulator/truth.cpp
    simulator/soak_meter.cpp simulator/sync_test.cpp simulator/virtual_client.cpp simulator/virtual_link.cpp
    simulator/virtual_match.cpp)
target_link_libraries(backstep_netcode
    PUBLIC backstep_geometry PRIVATE PkgConfig::backstep_sodium PkgConfig::backstep_zstd)
