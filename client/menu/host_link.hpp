#pragma once

#include "runtime/admin/admin.hpp"
#include "runtime/platform/worker.hpp"

namespace backstep::client {

/// Puts a host's requests to its server, in order and on a thread of its own, since a reply can take a while.
/// Its destructor waits for those that are under way.
class HostLink {
public:
    using Ask = std::function<runtime::AdminReply(const runtime::AdminRequest&)>;

    struct News {
        std::vector<runtime::AdminPlayer> players;
        std::string reply;  ///< To the latest request that has one.
        bool failed = false;
        int under_way = 0;
    };

    /// `ask` may wait, and throw.
    explicit HostLink(Ask ask) : ask_(std::move(ask)) {}

    void request(runtime::AdminRequest request);
    /// While it is asked for, the list of players is renewed about once a second.
    [[nodiscard]] News news();

private:
    [[nodiscard]] runtime::AdminReply answer(const runtime::AdminRequest& request) const;
    void list_players();

    Ask ask_;
    std::mutex mutex_;
    News news_;
    bool watched_ = false;
    Micros next_listing_ = 0;  ///< The worker's.
    runtime::Worker worker_{[this] { list_players(); }};
};

}  // namespace backstep::client
