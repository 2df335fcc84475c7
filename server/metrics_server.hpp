#pragma once

#include <memory>
#include <mutex>

#include "runtime/platform/address.hpp"
#include "server_metrics.hpp"

struct MHD_Daemon;

namespace backstep::server {

/// Serves /metrics and /health over HTTP, on a thread of its own. It is on libmicrohttpd because Debian's
/// prometheus-cpp installs a web server as a system service, and has no route for health.
class MetricsServer {
public:
    /// A server whose latest tick is older than this is not healthy.
    static constexpr Micros kMaxTickAge = 2 * kSecond;
    /// Further connections wait, and an idle one is closed.
    static constexpr unsigned kMaxConnections = 16;
    static constexpr unsigned kIdleSeconds = 5;

    struct Page {
        unsigned status = 0;
        std::string text;
    };

    /// Throws if the address cannot be used.
    explicit MetricsServer(runtime::Address address);

    [[nodiscard]] runtime::Address address() const { return address_; }
    void update(const ServerMetrics& vitals);
    [[nodiscard]] Page page(std::string_view method, std::string_view path) const;

private:
    runtime::Address address_;
    mutable std::mutex mutex_;
    ServerMetrics vitals_;
    std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)> daemon_;
};

}  // namespace backstep::server
