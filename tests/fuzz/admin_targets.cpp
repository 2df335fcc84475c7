// What comes over an admin socket, in either direction, and ban files.
#include <backstep/error.hpp>

#include "base/assert.hpp"
#include "netcode/secure/keys.hpp"
#include "runtime/admin/admin_codec.hpp"
#include "runtime/admin/ban_list.hpp"
#include "targets.hpp"

namespace backstep::fuzz {
namespace {

using runtime::Ban;

template <class Error, class Decode>
bool decodes(const Decode& decode) {
    try {
        decode();
        return true;
    } catch (const Error&) {
        return false;
    }
}

bool run_admin(ByteView input) {
    const bool is_request = decodes<DecodeError>([&] {
        BACKSTEP_ASSERT(
            std::ranges::equal(runtime::encode_admin_request(runtime::decode_admin_request(input)), input));
    });
    return decodes<DecodeError>([&] { runtime::decode_admin_reply(input); }) || is_request;
}

std::vector<Bytes> admin_seeds() {
    return {runtime::encode_admin_request({}),
            runtime::encode_admin_request({runtime::AdminRequest::Action::ban, "ada", "blocks the goal"}),
            runtime::encode_admin_reply({true,
                                         "1 player",
                                         {{"ada", 3, false, true, 40, "ab", "192.0.2.7"}},
                                         {{"192.0.2.8", "bob", "spam"}}})};
}

/// Whatever a file holds, a ban with any name and reason can be added and lifted without harm to the others.
bool run_bans(ByteView input) {
    const std::string text(reinterpret_cast<const char*>(input.data()), input.size());
    std::vector<Ban> bans;
    if (!decodes<UsageError>([&] { bans = runtime::parse_bans(text, "bans"); })) return false;
    const std::string target = "192.0.2.1";
    const std::string longer = runtime::with_ban(text, {target, text, text});
    BACKSTEP_ASSERT(runtime::parse_bans(longer, "bans").size() == bans.size() + 1);

    const auto is_ours = [&](const Ban& ban) { return ban.target == target; };
    std::erase_if(bans, is_ours);
    BACKSTEP_ASSERT(runtime::parse_bans(runtime::without_bans(longer, is_ours), "bans") == bans);
    for (const Ban& ban : bans) BACKSTEP_ASSERT(runtime::ban_target(ban.target) == ban.target);
    return true;
}

std::vector<Bytes> ban_seeds() {
    const std::string text =
        "\xEF\xBB\xBF# ours\r\n192.0.2.7 name=ada reason=\"said \\\"no\\\"\" # twice\r\n\n"
        "2001:db8::/64\nfe80::1\t# a neighbour\n" +
        std::string(64, 'A');
    return {netcode::joined({netcode::bytes_of(text)})};
}

}  // namespace

const Target kAdmin{"admin", run_admin, admin_seeds};
const Target kBans{"bans", run_bans, ban_seeds};

}  // namespace backstep::fuzz
