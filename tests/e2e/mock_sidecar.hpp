// The Agones sidecar, as its REST documentation describes it, for one GameServer.
#pragma once

#include <microhttpd.h>

#include <mutex>

#include "play.hpp"
#include "runtime/platform/address.hpp"
#include "runtime/platform/clock.hpp"

namespace backstep::testing {

class MockSidecar {
public:
    struct Call {
        std::string route;  ///< Such as "POST /ready".
        Json body;
        Micros time = 0;
    };

    /// It has a port, and is not there yet.
    explicit MockSidecar(bool has_counter = true) {
        if (has_counter) server_["status"]["counters"]["players"] = {{"count", "0"}, {"capacity", "1000"}};
        start();
        stop();
    }
    ~MockSidecar() { stop(); }
    MockSidecar(const MockSidecar&) = delete;
    MockSidecar& operator=(const MockSidecar&) = delete;

    [[nodiscard]] std::string variable() const { return "AGONES_SDK_HTTP_PORT=" + std::to_string(port_); }

    void start() {
        runtime::SocketAddress where = runtime::Address::loopback(port_).to_socket(AF_INET);
        daemon_ = MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD, port_, nullptr, nullptr, respond, this,
                                   MHD_OPTION_SOCK_ADDR, where.get(), MHD_OPTION_END);
        if (daemon_ == nullptr) throw std::runtime_error("the mock cannot listen");
        port_ = MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_BIND_PORT)->port;
    }
    void stop() {
        hangs = false;
        if (daemon_ != nullptr) MHD_stop_daemon(std::exchange(daemon_, nullptr));
    }

    void allocate(const Json& annotations = Json::object()) {
        const std::scoped_lock lock(mutex_);
        server_["status"]["state"] = "Allocated";
        server_["object_meta"]["annotations"].update(annotations);
    }
    /// Null if there is nothing at that JSON pointer.
    [[nodiscard]] Json at(const std::string& pointer) const {
        const std::scoped_lock lock(mutex_);
        return server_.value(Json::json_pointer(pointer), Json());
    }
    [[nodiscard]] Json annotation(const std::string& key) const {
        return at("/object_meta/annotations/agones.dev~1sdk-" + key);
    }
    [[nodiscard]] bool reaches(const std::string& state) const {
        return eventually([&] { return at("/status/state") == state; });
    }
    [[nodiscard]] std::vector<Call> calls(const std::string& route) const {
        const std::scoped_lock lock(mutex_);
        std::vector<Call> found;
        std::ranges::copy_if(calls_, std::back_inserter(found),
                             [&](const Call& call) { return call.route == route; });
        return found;
    }

    std::atomic<bool> hangs = false;
    /// It runs when Shutdown is asked for.
    std::function<void()> on_shutdown = [] {};

private:
    static MHD_Result respond(void* mock, MHD_Connection* connection, const char* path, const char* method,
                              const char* /*version*/, const char* upload, std::size_t* upload_size,
                              void** begun) {
        auto& self = *static_cast<MockSidecar*>(mock);
        if (std::exchange(*begun, mock) == nullptr) {
            self.body_.clear();
            return MHD_YES;
        }
        if (*upload_size > 0) {
            self.body_.append(upload, std::exchange(*upload_size, 0));
            return MHD_YES;
        }
        while (self.hangs) runtime::sleep_until(runtime::clock_now() + 10 * kMillisecond);
        const Json answer = self.answer({std::string(method) + ' ' + path,
                                         Json::parse(self.body_, nullptr, false), runtime::clock_now()});
        std::string text = answer.dump();
        MHD_Response* response =
            MHD_create_response_from_buffer(text.size(), text.data(), MHD_RESPMEM_MUST_COPY);
        const MHD_Result result = MHD_queue_response(connection, answer.is_null() ? 404 : 200, response);
        MHD_destroy_response(response);
        return result;
    }

    Json answer(const Call& call) {
        const std::scoped_lock lock(mutex_);
        calls_.push_back(call);
        if (call.route == "GET /gameserver") return server_;
        EXPECT_TRUE(call.body.is_object()) << call.route;
        Json& status = server_["status"];
        if (call.route == "POST /ready") {
            status["state"] = "Ready";
        } else if (call.route == "POST /shutdown") {
            on_shutdown();
            status["state"] = "Shutdown";
        } else if (call.route == "PUT /metadata/annotation") {
            server_["object_meta"]["annotations"]
                   ["agones.dev/sdk-" + call.body.at("key").get<std::string>()] =
                       call.body.at("value").get<std::string>();
        } else if (call.route == "PATCH /v1beta1/counters/players" && status.contains("counters")) {
            status["counters"]["players"].update(call.body);
        } else if (call.route != "POST /health") {
            ADD_FAILURE() << "the SDK has no " << call.route;
            return {};
        }
        return Json::object();
    }

    std::uint16_t port_ = 0;
    MHD_Daemon* daemon_ = nullptr;
    std::string body_;
    mutable std::mutex mutex_;
    std::vector<Call> calls_;
    Json server_ = Json::parse(
        R"({"object_meta": {"name": "local", "annotations": {"other": "x"}}, "status": {"state": "Scheduled"}})");
};

}  // namespace backstep::testing
