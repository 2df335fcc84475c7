#include "runtime/session/client_journal.hpp"

#include <fmt/core.h>

#include "runtime/output/desync_text.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/program/build_identity.hpp"
#include "runtime/program/log.hpp"

namespace backstep::runtime {

ClientJournal::ClientJournal(const ClientOptions& options, const GameDefinition& game)
    : program_(game.program),
      build_(build_identity(game)),
      run_(static_cast<std::uint64_t>(clock_now())),
      match_{.game = game.make_game({})->identity(), .build = build_, .start_time_s = std::time(nullptr)},
      summary_file_({"--summary", options.summary_path}),
      hash_log_(options.hash_log_path),
      reports_(options.report_dir, game.state_folder),
      cache_(options.cache_dir, game.state_folder),
      worker_([this] { hash_log_.write_pending(); }) {}

void ClientJournal::note(std::string line) {
    worker_.post([line = std::move(line)] { log_info(line); });
}

void ClientJournal::warn(std::string line) {
    worker_.post([line = std::move(line)] { log_warning(line); });
}

void ClientJournal::complete(std::shared_ptr<RecordingFile> recording) {
    worker_.post([recording = std::move(recording)] {
        try {
            recording->close();
        } catch (const std::runtime_error& error) {
            log_warning(error.what());
        }
    });
}

void ClientJournal::joined(const Joined& match, Micros join_time) {
    server_build_ = match.server_build;
    match_.tick_rate = match.tick_rate;
    match_.server_name = match.server_name;
    match_.scene = match.scene;
    if (match.another_match) hash_log_.start_match();
    worker_.post([this, match, join_time] {
        const char* seat = match.rejoined          ? "back in our seat"
                           : match.self == kNoSlot ? "as a spectator"
                                                   : "as a player";
        if (match.same_connection) {
            ++summary_.matches;
            return log_info(fmt::format("the next match is on '{}'", match.scene));
        }
        if (summary_.joined_tick) {
            ++summary_.rejoins;
            summary_.matches += match.another_match ? 1 : 0;
            log_info(fmt::format("joined '{}' again at tick {}, {}", match.server_name, match.tick, seat));
            return;
        }
        summary_.joined_tick = match.tick;
        summary_.matches = 1;
        summary_.server_key = netcode::key_text(match.server_key);
        summary_.key = netcode::key_text(match.own_key);
        summary_.join_ms = to_ms(join_time);
        log_info(fmt::format("joined '{}' at tick {} {}, in {:.0f} ms", match.server_name, match.tick, seat,
                             summary_.join_ms));
    });
}

void ClientJournal::chat(std::string from, std::string text) {
    worker_.post([this, line = ClientSummary::Chat{std::move(from), std::move(text)}] {
        log_info(fmt::format("chat from {}: {}", line.from, line.text));
        if (summary_.chat.size() < kMaxSummaryEntries) summary_.chat.push_back(line);
    });
}

void ClientJournal::injected(const netcode::Injection& injection) {
    worker_.post([this, injection] {
        if (summary_.injected.size() < kMaxSummaryEntries) summary_.injected.push_back(injection);
        log_info(fmt::format("injected a desync at tick {}: {} {} {}", injection.tick, injection.how,
                             injection.flipped.object, injection.flipped.field));
    });
}

void ClientJournal::step_failed(netcode::StepFailure failure) {
    worker_.post([this, failure = std::move(failure), match = match_] {
        log_warning("skipped " + reports_.describe(failure, match, program_));
    });
}

void ClientJournal::repaired(netcode::DesyncReport report, bool other_rounding) {
    report.client_build = other_rounding ? "the lab's other rounding; " + build_ : build_;
    report.client_run = run_;
    report.server_build = server_build_;
    worker_.post([this, report = std::move(report)]() mutable {
        report.client_program = executable_hash();
        record(report);
    });
}

void ClientJournal::downloaded(const netcode::AssetEntry& entry, netcode::Bytes compressed) {
    worker_.post([this, entry, compressed = std::move(compressed)] {
        try {
            cache_.store(entry, compressed);
        } catch (const std::system_error& error) {
            if (!std::exchange(cache_failed_, true))
                log_warning(std::string("the level is not kept for the next join: ") + error.what());
        }
    });
}

void ClientJournal::diverging() {
    worker_.post([this] {
        summary_.diverging = true;
        log_warning(
            "repairs do not last: each is soon followed by another desync. Likely this build computes "
            "differently from the server's, or the game keeps state outside its snapshot; `" +
            program_ +
            " explain` "
            "on a report says which. Play goes on, with a repair each second");
    });
}

void ClientJournal::record(const netcode::DesyncReport& report) {
    ++desyncs_;
    // A client that keeps diverging would otherwise write the same line each second.
    if (!summary_.diverging || desyncs_ % 60 == 0)
        log_warning(fmt::format("desync at tick {}, repaired in {:.0f} ms: {}", report.desync.tick,
                                to_ms(report.desync.repair_time), findings(report)));
    std::string path;
    try {
        path = reports_.write(report);
        if (!path.empty()) {
            const std::string command = program_ + " explain " + shell_word(path);
            log_info("to see more: " + command);
            static_cast<void>(written_.push(Reported{report.desync.tick, path, command}));
        }
    } catch (const std::runtime_error& error) {
        log_warning(std::string("the desync report was not saved: ") + error.what());
    }
    if (summary_.desyncs.size() < kMaxSummaryEntries) summary_.desyncs.push_back({report.desync, path});
}

void ClientJournal::finish(const netcode::TickSample& last, const netcode::ClientStats& stats) {
    worker_.finish();
    summary_.confirmed_tick = last.confirmed_tick;
    summary_.rtt_ms = last.rtt_ms;
    summary_.tick_ms_p50 = to_ms(tick_times_.quantile(0.5));
    summary_.tick_ms_p99 = to_ms(tick_times_.quantile(0.99));
    summary_.bytes_sent = last.total_bytes_sent;
    summary_.bytes_received = last.total_bytes_received;
    summary_.stats = stats;
    if (summary_.joined_tick) {
        log_info(fmt::format(
            "left after {} ticks; round trip {:.0f} ms; rollbacks: {}, up to {} ticks deep; desyncs: {}",
            std::max<Tick>(confirmed_ticks_ - 1, 0), last.rtt_ms, stats.rollbacks, stats.max_rollback_ticks,
            desyncs_));
    }
    summary_file_.write(to_json(summary_));
    finish_each({[&] { summary_file_.close(); }, [&] { hash_log_.close(); }});
}

}  // namespace backstep::runtime
