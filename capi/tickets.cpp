#include <backstep/ticket.hpp>

#include "boundary.hpp"

using namespace backstep;
using namespace backstep::capi;

static_assert(BACKSTEP_TICKET_CAPACITY > kMaxTicketBytes);

namespace {

struct TicketLinks {
    using Theirs = backstep_ticket_def;
    using Ours = Ticket;
    static void apply(const auto& link, auto& c, Ours& def) {
        link(c.players, def.players);
        link(c.server_key, def.server_key);
        link(c.account, def.account);
        link(c.expires, def.expires_s);
        link(c.name, def.name);
        link(c.data, def.data);
        link(c.client_key, def.client_key);
    }
};
using TicketDefinition = Definition<TicketLinks>;

}  // namespace

backstep_status backstep_default_ticket_def(backstep_ticket_def* def) {
    return TicketDefinition::give_defaults(def);
}

backstep_status backstep_make_ticket(const backstep_ticket_def* def, const char* secret_key, char* text,
                                     size_t capacity) {
    return guarded([&] {
        const std::string ticket = make_ticket(TicketDefinition::from(def), from_c(secret_key));
        require(ticket.size() < capacity,
                "the ticket needs a capacity of " + std::to_string(ticket.size() + 1));
        std::memcpy(&given(text, "text"), ticket.c_str(), ticket.size() + 1);
    });
}
