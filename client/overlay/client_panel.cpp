#include "overlay/client_panel.hpp"

#include "overlay/graph_files.hpp"
#include "runtime/platform/state_folder.hpp"
#include "runtime/program/log.hpp"
#include "runtime/session/client_parts.hpp"

namespace backstep::client {
namespace {

void cause(LabFault fault, Client& client) {
    switch (fault) {
        case LabFault::none: break;
        case LabFault::outside_write: client.inject_desync(); break;
        case LabFault::arithmetic: client.parts().rules.arm(runtime::Fault::arithmetic); break;
        case LabFault::hidden_state: client.parts().rules.arm(runtime::Fault::hidden_state); break;
    }
}

}  // namespace

ClientPanel::ClientPanel(Client& client)
    : client_(client),
      conditions_(Conditions::of(client.parts().options)),
      diagnoser_([make_game = client.parts().definition.make_game] { return make_game({}); },
                 {.program = client.parts().definition.program}) {
    client.parts().listener = [this](const runtime::SessionEvent& event) { log_.note(event); };
}

ClientPanel::~ClientPanel() {
    client_.parts().listener = nullptr;
}

void ClientPanel::save(const SampleLog& samples) {
    std::string outcome;
    try {
        const std::string folder =
            runtime::open_state_folder(client_.parts().definition.state_folder, "graphs");
        outcome = save_graphs(samples, folder.empty() ? "." : folder);
    } catch (const std::runtime_error& error) {
        outcome = std::string("The graphs are not saved: ") + error.what();
    }
    runtime::log_info(outcome);
    sidebar_.tell(std::move(outcome));
}

Sidebar::Requests ClientPanel::draw(const Fonts& fonts, Sidebar::Host host) {
    const bool playing = client_.parts().status.playing;
    const Conditions before = conditions_;
    host.has_faulty_steps = client_.parts().rules.has_faults();
    const Sidebar::Requests requests = sidebar_.draw(log_, conditions_, fonts, host);
    if (playing) cause(requests.fault, client_);
    if (conditions_ != before) conditions_.impose_on(client_.parts().session);
    if (requests.to_save != nullptr) save(*requests.to_save);
    diagnoser_.update(log_, requests.inspected);
    return requests;
}

}  // namespace backstep::client
