#include "netcode/server/post_office.hpp"

#include "base/text.hpp"
#include "netcode/protocol/payloads.hpp"

namespace backstep::netcode {
namespace {

void put_in_mail(Member& member, std::shared_ptr<const Bytes> message) {
    if (!member.mail.push(std::move(message))) ++member.dropped_mail;
}

void tell(Member& member, const std::string& text) {
    const GameMessage notice{.from_server = true,
                             .name = kServerName,
                             .to_all = false,
                             .payload = chat_payload(clean_text(text, kMaxChatBytes))};
    put_in_mail(member, std::make_shared<const Bytes>(encode(notice)));
}

}  // namespace

void PostOffice::send(Tick tick, Payload payload, const std::optional<Slots>& to) {
    if (payload.type == kChatType) payload = chat_payload(clean_text(text_of(payload), kMaxChatBytes));
    require_fits(payload, kMaxGameMessageBytes, "a message");
    deliver(tick, {.from_server = true, .name = kServerName, .to_all = !to, .payload = std::move(payload)},
            to, nullptr);
}

void PostOffice::deliver(Tick tick, const GameMessage& message, const std::optional<Slots>& to,
                         const Member* sender) {
    const auto bytes = std::make_shared<const Bytes>(encode(message));
    for (auto& [peer, member] : members_) {
        if (!to || &member == sender || !(member.slots() & *to).empty()) put_in_mail(member, bytes);
    }
    if (to || message.payload.type != kChatType) return;
    const PlayerStats player = sender != nullptr ? sender->client.stats() : PlayerStats{.name = kServerName};
    host_.notify({ServerEvent::Kind::said, player.peer, tick, player, std::string(text_of(message.payload))});
}

std::string PostOffice::objection_to(Micros now, Member& sender, const GameMessage& message,
                                     const History& history) const {
    if (message.payload.type == kChatType) {
        if (sender.client.stats().muted) return "you are muted";
        if (!sender.chat_limit.take(now)) return "too many lines at once";
    }
    return rules_.check_message ? rules_.check_message(history.state(history.tick()), message) : "";
}

void PostOffice::pass_on(Micros now, Member& sender, Post post, const History& history) {
    const PlayerStats& player = sender.client.stats();
    const GameMessage message{
        .from = player.slot, .name = player.name, .to_all = !post.to, .payload = std::move(post.payload)};
    if (message.payload.type == kChatType && trimmed(text_of(message.payload)).empty()) return;
    if (const std::string objection = objection_to(now, sender, message, history); !objection.empty())
        return tell(sender, "Not sent: " + objection);
    limit_.take(now, weight_of(message.payload));
    deliver(history.tick(), message, post.to, &sender);
}

void PostOffice::run(Micros now, const History& history) {
    take_turns(members_, first_, [&](Member& member) {
        if (!member.posts.empty() && !limit_.allows(now)) return false;
        MailReceipt receipt;
        for (; !member.posts.empty() && limit_.allows(now) &&
               member.post_limit.take(now, weight_of(member.posts.front().payload));
             member.posts.pop_front(), ++receipt.count)
            pass_on(now, member, std::move(member.posts.front()), history);
        if (receipt.count > 0) member.client.send(receipt);
        return true;
    });
    for (auto& entry : members_) {
        Member& member = entry.second;
        if (member.dropped_mail > 0 && member.mail.waiting() <= Member::kMaxWaitingMail / 2) {
            tell(member, std::to_string(std::exchange(member.dropped_mail, 0)) +
                             " messages for you were dropped, as your connection could not keep up");
        }
        member.mail.flush([&](ByteView bytes) { host_.send(entry.first, Channel::control, bytes); });
    }
}

}  // namespace backstep::netcode
