#pragma once

#include <deque>
#include <set>

#include "runtime/program/checked_controller.hpp"
#include "runtime/session/client_session.hpp"

namespace backstep {

/// The public client is a session, with its events summed up.
struct Client::Parts {
    Parts(const GameDefinition& game, const ClientOptions& chosen, Controller& controller,
          Presenter* presenter)
        : definition(game),
          rules(game, {chosen.threads}),
          checked(controller, rules.identity().held_bytes),
          options(with_checked_companions(chosen)),
          session(definition, options, rules, checked, presenter) {}

    ClientOptions with_checked_companions(ClientOptions chosen) {
        for (Companion& companion : chosen.companions)
            companion.controller =
                &companions.emplace_back(*companion.controller, rules.identity().held_bytes);
        return chosen;
    }

    const GameDefinition definition;
    runtime::LabGame rules;
    runtime::CheckedController checked;
    std::deque<runtime::CheckedController> companions;
    const ClientOptions options;
    runtime::ClientSession session;
    bool finished = false;
    ClientStatus status;
    std::deque<CommandOutcome> outcomes;
    std::deque<GameMessage> messages;
    std::deque<ChatLine> chat;
    std::set<std::string> muted;
    /// Optional. It gets each event after the status has.
    std::function<void(const runtime::SessionEvent&)> listener;
};

}  // namespace backstep
