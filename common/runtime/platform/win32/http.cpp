#include "runtime/platform/http.hpp"

#include "runtime/platform/win32/native.hpp"

#include <winhttp.h>

#include <array>
#include <memory>

namespace backstep::runtime {
namespace {

using Handle = std::unique_ptr<void, decltype(&WinHttpCloseHandle)>;

void check(bool succeeded) {
    if (!succeeded) throw std::runtime_error("WinHTTP has the error " + std::to_string(GetLastError()));
}

Handle own(HINTERNET handle) {
    check(handle != nullptr);
    return {handle, WinHttpCloseHandle};
}

}  // namespace

HttpReply ask_localhost(std::uint16_t port, const std::string& method, const std::string& path,
                        const std::string& json, Micros patience) {
    const Handle session = own(WinHttpOpen(L"Backstep", WINHTTP_ACCESS_TYPE_NO_PROXY, nullptr, nullptr, 0));
    const auto ms = static_cast<int>(patience / kMillisecond);
    WinHttpSetTimeouts(session.get(), ms, ms, ms, ms);
    // By its name, Windows would first try ::1, and take seconds to find that port closed.
    const Handle connection = own(WinHttpConnect(session.get(), L"127.0.0.1", port, 0));
    const Handle request = own(WinHttpOpenRequest(connection.get(), wide(method).c_str(), wide(path).c_str(),
                                                  nullptr, nullptr, nullptr, 0));
    const auto size = static_cast<DWORD>(json.size());
    check(WinHttpSendRequest(request.get(), L"Content-Type: application/json", static_cast<DWORD>(-1),
                             const_cast<char*>(json.data()), size, size, 0) != 0 &&
          WinHttpReceiveResponse(request.get(), nullptr) != 0);

    HttpReply reply;
    DWORD got = sizeof reply.status;
    check(WinHttpQueryHeaders(request.get(), WINHTTP_QUERY_STATUS_CODE | WINHTTP_QUERY_FLAG_NUMBER, nullptr,
                              &reply.status, &got, nullptr) != 0);
    for (std::array<char, 4096> block{}; got > 0; reply.body.append(block.data(), got)) {
        check(WinHttpReadData(request.get(), block.data(), sizeof block, &got) != 0);
        if (reply.body.size() + got > kMaxHttpReplyBytes) throw std::runtime_error("the reply is too long");
    }
    return reply;
}

}  // namespace backstep::runtime
