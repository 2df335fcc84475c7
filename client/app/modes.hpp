// The two things that the program does. Each opens the window, and returns when it is closed.
#pragma once

#include <backstep/replay.hpp>

#include "app/options.hpp"
#include "menu/match_menu.hpp"

namespace backstep::client {

class LocalServer;
class GameWindow;
struct ValidationLog;

/// Joins the server that the options name, or else opens the menu.
void play(const Options& options, ValidationLog* validation);
/// Throws UsageError, before any window opens, if the file is no recording.
void replay(const Options& options, ValidationLog* validation);

/// Part of both. It returns when the viewer leaves, or the window is to close.
void watch_replay(const Options& options, GameWindow& game_window, const std::string& path, Replay& player);

/// Part of `play`. It joins the window, on this thread, to a session that simulates on a thread of its own.
/// False if the server ended the match. Throws if the connection or `own_server`, which may be null, fails.
bool play_match(const Options& options, GameWindow& game_window, Entry entry, LocalServer* own_server,
                std::function<void(const ClientStatus&)> on_joined = {});

}  // namespace backstep::client
