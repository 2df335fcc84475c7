#include "metrics_server.hpp"

#include <microhttpd.h>

#include <system_error>

#include "metrics_text.hpp"
#include "runtime/platform/clock.hpp"

namespace backstep::server {
namespace {

MHD_Result respond(void* server, MHD_Connection* connection, const char* path, const char* method,
                   const char* /*version*/, const char* /*body*/, std::size_t* /*body_size*/,
                   void** /*request*/) {
    MetricsServer::Page page = static_cast<const MetricsServer*>(server)->page(method, path);
    MHD_Response* response =
        MHD_create_response_from_buffer(page.text.size(), page.text.data(), MHD_RESPMEM_MUST_COPY);
    if (response == nullptr) return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                            "text/plain; version=0.0.4; charset=utf-8");
    const MHD_Result result = MHD_queue_response(connection, page.status, response);
    MHD_destroy_response(response);
    return result;
}

}  // namespace

MetricsServer::MetricsServer(runtime::Address address)
    : address_(address), daemon_(nullptr, MHD_stop_daemon) {
    runtime::SocketAddress where = address.to_socket(address.family());
    const unsigned family = address.host.is_v4() ? MHD_NO_FLAG : MHD_USE_DUAL_STACK;
    daemon_.reset(MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | family, address.port, nullptr, nullptr,
                                   respond, this, MHD_OPTION_SOCK_ADDR, where.get(),
                                   MHD_OPTION_CONNECTION_LIMIT, kMaxConnections,
                                   MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds, MHD_OPTION_END));
    if (!daemon_) {
        const std::string cause = std::generic_category().message(errno);
        throw std::runtime_error("cannot serve metrics on " + address.str() + ": " + cause);
    }
    address_.port = MHD_get_daemon_info(daemon_.get(), MHD_DAEMON_INFO_BIND_PORT)->port;
}

void MetricsServer::update(const ServerMetrics& vitals) {
    const std::scoped_lock lock(mutex_);
    vitals_ = vitals;
}

MetricsServer::Page MetricsServer::page(std::string_view method, std::string_view path) const {
    if (method != "GET" && method != "HEAD") return {MHD_HTTP_METHOD_NOT_ALLOWED, "only GET is served\n"};
    const std::scoped_lock lock(mutex_);
    if (path == "/metrics") return {MHD_HTTP_OK, metrics_text(vitals_)};
    if (path != "/health") return {MHD_HTTP_NOT_FOUND, "there are /metrics and /health\n"};
    if (vitals_.ticks > 0 && runtime::clock_now() - vitals_.time <= kMaxTickAge) return {MHD_HTTP_OK, "ok\n"};
    return {MHD_HTTP_SERVICE_UNAVAILABLE, "the simulation is not ticking\n"};
}

}  // namespace backstep::server
